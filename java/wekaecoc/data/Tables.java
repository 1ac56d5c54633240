package wekaecoc.data;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Whole-table operations on WEKA's Instances, so that Python never loops over rows. */
public final class Tables {
  private Tables() {}

  public static double[] weights(Instances data) {
    return data.stream().mapToDouble(Instance::weight).toArray();
  }

  /** Adds a row of another table, with its texts and bags, which it holds only by number. */
  static void addWithValues(Instances data, Instance row) {
    data.add(row);
    for (int a = 0; a < data.numAttributes(); a++) {
      Attribute own = data.attribute(a);
      if (own.isString() && !row.isMissing(a)) {
        data.lastInstance().setValue(a, own.addStringValue(row.stringValue(a)));
      } else if (own.isRelationValued() && !row.isMissing(a)) {
        data.lastInstance().setValue(a, own.addRelation(row.relationalValue(a)));
      }
    }
  }

  /** The chosen rows, in the order given. */
  public static Instances select(Instances data, int[] rows) {
    Instances chosen = header(data, data.classAttribute());
    for (int row : rows) {
      chosen.add(data.instance(row));
    }
    return chosen;
  }

  /** An empty table like this one, with other class labels. */
  public static Instances header(Instances data, String... labels) {
    Attribute old = data.classAttribute();
    Attribute target = new Attribute(old.name(), Arrays.asList(labels), data.classIndex());
    target.setWeight(old.weight());
    return header(data, target);
  }

  private static Instances header(Instances data, Attribute target) {
    return new Instances(new WithClass(data, target), 0);
  }

  /**
   * A header with another class attribute of the same name. It shares the index of attribute names,
   * which for text is most of what a column's header would take to build, hold and save.
   */
  private static final class WithClass extends Instances {
    private static final long serialVersionUID = 1L;

    WithClass(Instances data, Attribute target) {
      super(data, 0);
      m_Attributes = new ArrayList<>(m_Attributes);
      m_Attributes.set(data.classIndex(), target);
      m_Attributes.replaceAll(
          attribute -> attribute.isDate() ? withOwnFormat(attribute) : attribute);
    }
  }

  /** Some learners seed from a row's text, and a date format is not safe to share by threads. */
  private static Attribute withOwnFormat(Attribute date) {
    Attribute copy = new Attribute(date.name(), date.getDateFormat(), date.index());
    copy.setWeight(date.weight());
    return copy;
  }

  /** A copy of a row for another header, with another class value. It stays sparse or dense. */
  public static Instance relabel(Instance row, Instances header, double label) {
    Instance copy = (Instance) row.copy();
    copy.setDataset(header);
    copy.setClassValue(label);
    return copy;
  }

  /** A SHA-256 of all that a learner can see, with numbers at full precision. */
  public static byte[] digest(Instances data) throws IOException, NoSuchAlgorithmException {
    MessageDigest sha = MessageDigest.getInstance("SHA-256");
    OutputStream sink = new DigestOutputStream(OutputStream.nullOutputStream(), sha);
    try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(sink))) {
      write(out, data);
    }
    return sha.digest();
  }

  private static void write(DataOutputStream out, Instances data) throws IOException {
    out.writeInt(data.classIndex());
    out.writeInt(data.size());
    for (int a = 0; a < data.numAttributes(); a++) {
      write(out, data.attribute(a).toString());
      out.writeDouble(data.attribute(a).weight());
    }
    for (Instance row : data) {
      out.writeBoolean(row instanceof SparseInstance);
      out.writeDouble(row.weight());
      out.writeInt(row.numValues());
      for (int i = 0; i < row.numValues(); i++) {
        int a = row.index(i);
        out.writeInt(a);
        out.writeDouble(row.valueSparse(i));
        if (data.attribute(a).isString() && !row.isMissing(a)) {
          write(out, row.stringValue(a));
        } else if (data.attribute(a).isRelationValued() && !row.isMissing(a)) {
          write(out, row.relationalValue(a));
        }
      }
    }
  }

  private static void write(DataOutputStream out, String text) throws IOException {
    out.writeInt(text.length());
    out.write(text.getBytes(StandardCharsets.UTF_8));
  }
}
