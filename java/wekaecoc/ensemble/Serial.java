package wekaecoc.ensemble;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.concurrent.Callable;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.Instances;
import wekaecoc.bridge.Classes;
import wekaecoc.bridge.Job;
import wekaecoc.bridge.ModelClasses;

/** Java serialization of ensembles and tables, read back through a filter. */
public final class Serial {
  private static final int MAX_DEPTH = 20_000;

  private Serial() {}

  /** Writes an Object[] of each member's classifier, or null, followed by its header. */
  public static byte[] writeEnsemble(Ensemble ensemble) throws Throwable {
    Object[] parts = new Object[2 * ensemble.size()];
    for (int i = 0; i < ensemble.size(); i++) {
      parts[2 * i] = ensemble.members[i].model;
      parts[2 * i + 1] = ensemble.members[i].header;
    }
    return write(parts);
  }

  public static Ensemble readEnsemble(byte[] bytes) throws Throwable {
    Object[] parts = (Object[]) read(bytes);
    Ensemble ensemble = new Ensemble(parts.length / 2);
    for (int i = 0; i < ensemble.size(); i++) {
      ensemble.members[i] =
          new Dichotomizer((Classifier) parts[2 * i], (Instances) parts[2 * i + 1]);
    }
    return ensemble;
  }

  /** The bytes to store, without the training texts that empty headers hold on to. */
  public static byte[] write(Object object) throws Throwable {
    return (byte[]) onDeepStack(() -> bytesOf(object, true));
  }

  /** A deep copy as `write` would store it. */
  public static Object asStored(Object object) throws Throwable {
    return onDeepStack(() -> {
      try (Resolving in = new Resolving(bytesOf(object, true))) {
        return in.readObject();
      }
    });
  }

  /** A deep copy of an object of this process, which needs no filter. */
  static Object copy(Object object) throws IOException, ClassNotFoundException {
    try (Resolving in = new Resolving(bytesOf(object))) {
      return in.readObject();
    }
  }

  static byte[] bytesOf(Object object) throws IOException {
    return bytesOf(object, false);
  }

  private static byte[] bytesOf(Object object, boolean withoutTexts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new NamingPackages(bytes, withoutTexts)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  public static Object read(byte[] bytes) throws Throwable {
    ModelClasses classes = new ModelClasses();
    return onDeepStack(() -> {
      try (Filtered in = new Filtered(bytes, classes)) {
        return in.readAllowed();
      }
    });
  }

  static Object onDeepStack(Callable<Object> work) throws Throwable {
    Object[] result = new Object[1];
    Job job = new Job(1, 1, index -> {
      result[0] = work.call();
      return null;
    });
    job.finish();
    return result[0];
  }

  private static final class Filtered extends Resolving {
    private final ModelClasses classes;
    private IOException refusal;

    Filtered(byte[] bytes, ModelClasses classes) throws IOException {
      super(bytes);
      this.classes = classes;
      enableResolveObject(true);
      // An honest array has about a byte per element; a hash table declares some spare slots.
      ObjectInputFilter limits = ObjectInputFilter.Config.createFilter(
          "maxdepth=" + MAX_DEPTH + ";maxarray=" + (65_536L + bytes.length));
      setObjectInputFilter(seen -> {
        if (limits.checkInput(seen) == ObjectInputFilter.Status.REJECTED) {
          refusal = new IOException("it is nested too deeply or declares too large an array");
        } else if (!classes.admits(seen)) {
          refusal = new ModelClasses.UntrustedClassException(seen.serialClass());
        }
        return refusal == null ? ObjectInputFilter.Status.ALLOWED
                               : ObjectInputFilter.Status.REJECTED;
      });
    }

    @Override
    protected Object resolveObject(Object part) throws IOException {
      classes.check(part);
      return part;
    }

    Object readAllowed() throws IOException, ClassNotFoundException {
      try {
        return readObject();
      } catch (InvalidClassException invalid) {
        throw refusal == null ? invalid : refusal;
      }
    }
  }

  /** Writes, after each class of a WEKA package, the package's name. Other readers skip it. */
  private static final class NamingPackages extends ObjectOutputStream {
    NamingPackages(ByteArrayOutputStream bytes, boolean withoutTexts) throws IOException {
      super(bytes);
      enableReplaceObject(withoutTexts);
    }

    /** A header made by `new Instances(data, 0)` still shares every text and bag of the data. */
    @Override
    protected Object replaceObject(Object part) {
      boolean isHeader = part.getClass() == Instances.class && ((Instances) part).isEmpty();
      return isHeader ? withoutTexts((Instances) part) : part;
    }

    private static Instances withoutTexts(Instances header) {
      boolean hasTexts =
          header.checkForStringAttributes() || header.checkForAttributeType(Attribute.RELATIONAL);
      return hasTexts ? header.stringFreeStructure() : header;
    }

    @Override
    protected void annotateClass(Class<?> type) throws IOException {
      if (Classes.packageOf(type) != null) {
        writeUTF(Classes.packageOf(type));
      }
    }
  }

  /** Finds the classes of WEKA's packages too. */
  private static class Resolving extends ObjectInputStream {
    Resolving(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      String packageName = available() > 0 ? readUTF() : null;
      try {
        return super.resolveClass(type);
      } catch (ClassNotFoundException notOnClassPath) {
        return Classes.findInPackages(type.getName(), packageName);
      }
    }
  }
}
