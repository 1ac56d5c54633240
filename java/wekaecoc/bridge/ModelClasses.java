package wekaecoc.bridge;

import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.Status;
import java.util.HashSet;
import java.util.Set;
import weka.classifiers.misc.InputMappedClassifier;
import weka.classifiers.misc.SerializedClassifier;

/** The classes that a stored model may hold. This narrows the risk; it is no sandbox. */
public final class ModelClasses {
  /** What WEKA's classifiers and filters are made of, as patterns of an ObjectInputFilter. */
  private static final String STANDARD = String.join(";", "weka.**", "wekaecoc.*",
      "wekaecoc.ensemble.OneSide", "wekaecoc.ensemble.SampleByWeight", "no.uib.cipr.matrix.**",
      "java.lang.Object", "java.lang.String", "java.lang.StringBuffer", "java.lang.StringBuilder",
      "java.lang.Number", "java.lang.Double", "java.lang.Float", "java.lang.Long",
      "java.lang.Integer", "java.lang.Short", "java.lang.Byte", "java.lang.Character",
      "java.lang.Boolean", "java.lang.Enum", "java.lang.Comparable", "java.util.*",
      "java.util.regex.Pattern", "java.util.concurrent.ConcurrentHashMap*",
      "java.util.concurrent.atomic.*", "java.util.concurrent.locks.*", "java.text.*", "java.math.*",
      "java.time.*", "java.io.File", "java.io.Serializable", "sun.util.calendar.ZoneInfo");

  private static final ThreadLocal<String> TRUSTED = ThreadLocal.withInitial(() -> "");

  /** A class that is neither standard, installed nor trusted. The message is its name. */
  public static final class UntrustedClassException extends IOException {
    private static final long serialVersionUID = 1;

    public UntrustedClassException(Class<?> type) {
      super(element(type).getName());
    }
  }

  private final ObjectInputFilter standard =
      ObjectInputFilter.Config.createFilter(STANDARD + ";!*");
  private final ObjectInputFilter trusted =
      ObjectInputFilter.Config.createFilter(TRUSTED.get() + ";!*");
  private final Set<Class<?>> trustedSoFar = new HashSet<>();

  /** Sets more patterns, joined by semicolons, for this thread. It returns those that it had. */
  public static String trust(String patterns) {
    String before = TRUSTED.get();
    TRUSTED.set(patterns);
    return before;
  }

  /** Whether a stream may go on, by what was trusted on the thread that made this object. */
  public boolean admits(ObjectInputFilter.FilterInfo seen) {
    if (trusted.checkInput(seen) == Status.ALLOWED) {
      trustedSoFar.add(seen.serialClass());
      return true;
    }
    return standard.checkInput(seen) != Status.REJECTED
        || Classes.isInstalled(element(seen.serialClass()));
  }

  /** Refuses, unless it is trusted, an object that will read another model with no filter. */
  public void check(Object part) throws UntrustedClassException {
    boolean readsAModel = part instanceof SerializedClassifier
        || part instanceof InputMappedClassifier
            && !((InputMappedClassifier) part).getModelPath().isEmpty();
    if (readsAModel && !trustedSoFar.contains(part.getClass())) {
      throw new UntrustedClassException(part.getClass());
    }
  }

  private static Class<?> element(Class<?> type) {
    return type.isArray() ? element(type.getComponentType()) : type;
  }
}
