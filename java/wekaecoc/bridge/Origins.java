package wekaecoc.bridge;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import weka.core.WekaPackageLibIsolatingClassLoader;
import weka.core.WekaPackageManager;
import weka.core.stemmers.SnowballStemmer;

/** Where the classes of a classifier come from, WEKA's and Java's own apart. */
public final class Origins {
  /** The folders of the WEKA packages that it uses, and of those that they depend on. */
  public final Set<String> packages = new TreeSet<>();
  /** The whole class path, if it uses any class that the user put there. */
  public final Set<String> classPath = new TreeSet<>();

  /** The words of the options that installed classes have, which may name what they read. */
  public final List<String> installedWords = new ArrayList<>();
  /** The paths that its options name only as places to write to. */
  public final List<String> written;

  public final boolean usesOurs;

  /** A classifier that reads a model from a file may use any class that is installed. */
  public Origins(Object classifier, boolean readsAModel) throws IOException {
    Parts parts = new Parts(classifier);
    written = writtenBy(parts);
    for (Object part : parts.objects) {
      if (Classes.isInstalled(part.getClass()) || !parts.complete && part == classifier) {
        List<String> words = Classes.optionWords(Classes.optionsOf(part));
        if (!written.isEmpty()) {
          writtenBy(new Parts(part)).forEach(words::remove);
        }
        installedWords.addAll(words);
      }
    }
    Set<Class<?>> classes = parts.classes;
    usesOurs = readsAModel || classes.stream().anyMatch(Classes::isOurs);
    for (Class<?> type : classes) {
      if (Classes.packageOf(type) != null) {
        addPackage(Classes.packageOf(type));
      } else if (Classes.isInstalled(type) && Classes.sourceOf(type).startsWith("file:")) {
        classPath.add(new File(URI.create(Classes.sourceOf(type))).getPath());
      }
    }
    if (readsAModel || !classPath.isEmpty()) {
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
        if (!entry.isEmpty() && !entry.endsWith("org.jpype.jar")) {
          classPath.add(entry);
        }
      }
    }
    if (readsAModel || classes.contains(SnowballStemmer.class)) { // It searches for its stemmers.
      for (File folder : Classes.installedPackages()) {
        addPackage(folder.getName());
      }
    }
  }

  /** LibSVM saves its model to a file, unless that is a folder: by default, the working one. */
  private static List<String> writtenBy(Parts parts) {
    List<String> paths = new ArrayList<>();
    for (Object part : parts.objects) {
      if (part.getClass().getName().equals(Classes.LIBSVM)) {
        List<String> options = List.of(Classes.optionsOf(part));
        if (options.contains("-model")) {
          paths.add(options.get(options.indexOf("-model") + 1));
        }
      }
    }
    return paths;
  }

  private void addPackage(String name) {
    WekaPackageLibIsolatingClassLoader loader = Classes.loaderOf(name);
    if (packages.add(new File(WekaPackageManager.PACKAGES_DIR, name).getPath()) && loader != null) {
      loader.getPackageClassLoadersForDependencies().forEach(
          needed -> addPackage(needed.getPackageName()));
    }
  }
}
