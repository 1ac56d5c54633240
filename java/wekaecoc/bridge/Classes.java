package wekaecoc.bridge;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weka.core.ClassDiscovery;
import weka.core.OptionHandler;
import weka.core.Utils;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageLibIsolatingClassLoader;
import weka.core.WekaPackageManager;

/** Finds classes by name: in WEKA, in this jar, on the class path, or in WEKA's packages. */
public final class Classes {
  public static final String LIBSVM = "weka.classifiers.functions.LibSVM";

  private static final Pattern CLASS_NAME =
      Pattern.compile("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*");

  private static boolean packagesLoaded;

  private Classes() {}

  /** Loads the installed packages, once, and without WEKA's look at its online repository. */
  public static synchronized void loadPackages() throws IOException {
    if (packagesLoaded) {
      return;
    }
    packagesLoaded = true;
    if (installedPackages().length == 0) {
      return;
    }
    keepRepositoryLocal();
    boolean wasOffline = WekaPackageManager.m_offline;
    WekaPackageManager.m_offline = true;
    try {
      WekaPackageManager.loadPackages(false, true, false);
    } finally {
      WekaPackageManager.m_offline = wasOffline;
    }
    // WEKA looks up nested class names in an index, which may date from before the packages.
    ClassDiscovery.clearClassCache();
  }

  /**
   * Where WEKA could not make its local copy of the repository, it asks the real one about each
   * package, even when told to stay offline.
   */
  private static void keepRepositoryLocal() throws IOException {
    try {
      Field localCopy = WekaPackageManager.class.getDeclaredField("CACHE_URL");
      localCopy.setAccessible(true);
      if (localCopy.get(null) == null) {
        localCopy.set(null, new File(WekaPackageManager.WEKA_HOME, "repCache").toURI().toURL());
      }
    } catch (ReflectiveOperationException changed) {
      throw new IOException("this WEKA's packages cannot be loaded offline");
    }
  }

  /** The folder of each installed package, which has the package's name. */
  public static File[] installedPackages() {
    File[] folders = WekaPackageManager.PACKAGES_DIR.listFiles(File::isDirectory);
    return folders == null ? new File[0] : folders;
  }

  /** The class of this full name, from the class path or a loaded package. It is not yet run. */
  public static Class<?> find(String className) throws ClassNotFoundException {
    try {
      return Class.forName(className, false, Classes.class.getClassLoader());
    } catch (ClassNotFoundException notOnClassPath) {
      return WekaPackageClassLoaderManager.forName(className, false);
    }
  }

  /**
   * A class from any package's jars, those under lib/ included. The package that it is known to
   * come from, if not null, is tried first.
   */
  public static Class<?> findInPackages(String className, String packageName)
      throws IOException, ClassNotFoundException {
    loadPackages();
    Stream<String> installed = Arrays.stream(installedPackages()).map(File::getName).sorted();
    for (String name :
        Stream.concat(Stream.ofNullable(packageName), installed).toArray(String[] ::new)) {
      try {
        if (loaderOf(name) != null) {
          return Class.forName(className, false, loaderOf(name));
        }
      } catch (ClassNotFoundException notInThisOne) {
        continue;
      }
    }
    if (packageName != null && loaderOf(packageName) == null) {
      throw new IOException("it needs the WEKA package " + packageName
          + ", which is not installed in " + WekaPackageManager.WEKA_HOME);
    }
    return find(className);
  }

  static WekaPackageLibIsolatingClassLoader loaderOf(String packageName) {
    return WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager().getPackageClassLoader(
        packageName);
  }

  /** Whether a class of this full name can be found, and is an instantiable kind of another. */
  public static boolean isKindOf(String className, String kind) {
    try {
      Class<?> type = find(className);
      if (!find(kind).isAssignableFrom(type) || Modifier.isAbstract(type.getModifiers())) {
        return false;
      }
      type.getConstructor();
      return true;
    } catch (ClassNotFoundException | NoSuchMethodException absent) {
      return false;
    } catch (NoClassDefFoundError missing) {
      // A class file under a folder that is not its root, or a name in the wrong case.
      if (String.valueOf(missing.getMessage()).contains("wrong name")) {
        return false;
      }
      throw missing;
    }
  }

  /** The full names of all classes on the class path or in loaded packages that hold this text. */
  public static String[] containing(String text) {
    ClassDiscovery.clearCache(); // It also builds the index, on first use.
    return ClassDiscovery.find(text).toArray(new String[0]);
  }

  /** A new object with these options, none of which may be left unread. */
  public static <T> T create(Class<T> type, String[] options) throws Exception {
    return Chatter.during(() -> {
      T made = type.getConstructor().newInstance();
      String[] unread = options.clone();
      if (made instanceof OptionHandler) {
        ((OptionHandler) made).setOptions(unread);
      }
      Utils.checkForRemainingOptions(unread);
      return made;
    });
  }

  /** Each option, and each word of the options that are nested inside it, at any depth. */
  public static List<String> optionWords(String[] options) {
    List<String> words = new ArrayList<>();
    for (String option : options) {
      words.add(option);
      try {
        String[] nested = Utils.splitOptions(option);
        if (nested.length > 1 || nested.length == 1 && !nested[0].equals(option)) {
          words.addAll(optionWords(nested));
        }
      } catch (Exception notOptions) {
        // A value such as a lone quotation mark has nothing nested in it.
      }
    }
    return words;
  }

  /** An object's options with every default spelt out, or none if it takes none. */
  public static String[] optionsOf(Object made) {
    return made instanceof OptionHandler ? ((OptionHandler) made).getOptions() : new String[0];
  }

  /** An object's class, then the classes that its options name: nested learners, filters, ... */
  public static List<Class<?>> namedBy(Object made) {
    List<Class<?>> named = new ArrayList<>(List.of(made.getClass()));
    for (String word : optionWords(optionsOf(made))) {
      try {
        if (CLASS_NAME.matcher(word).matches()) {
          named.add(find(word));
        }
      } catch (ClassNotFoundException | NoClassDefFoundError notAClass) {
        // Such as a file's name.
      }
    }
    return named;
  }

  /** The name of the WEKA package that supplies a class, or null. */
  public static String packageOf(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader instanceof WekaPackageLibIsolatingClassLoader
        ? ((WekaPackageLibIsolatingClassLoader) loader).getPackageName()
        : null;
  }

  /** The jar or folder that a class came from, as a URL, or null for Java's own classes. */
  public static String sourceOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    String url = source == null ? null : Objects.toString(source.getLocation(), null);
    return url == null || url.startsWith("jrt:") ? null : url;
  }

  /** Whether a class comes from this jar. */
  public static boolean isOurs(Class<?> type) {
    return Objects.equals(sourceOf(type), sourceOf(Classes.class));
  }

  /** Whether the user put a class here, in a WEKA package or on the class path. */
  public static boolean isInstalled(Class<?> type) {
    String source = sourceOf(type);
    return source != null && !source.equals(sourceOf(Utils.class)) && !isOurs(type)
        && !type.getName().startsWith("org.jpype.");
  }
}
