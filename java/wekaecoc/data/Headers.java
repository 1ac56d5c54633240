package wekaecoc.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instances;

/** A header on its way to or from Python. Plain numeric attributes, the many, cross in bulk. */
public final class Headers {
  private Headers() {}

  public static ArrayList<Attribute> numeric(String[] names) {
    ArrayList<Attribute> attributes = new ArrayList<>(names.length);
    Arrays.stream(names).forEach(name -> attributes.add(new Attribute(name)));
    return attributes;
  }

  /** The values are a nominal attribute's labels, or a string attribute's distinct texts. */
  public static Attribute attribute(String name, int type, String[] values, String dateFormat) {
    if (type == Attribute.NOMINAL) {
      return new Attribute(name, Arrays.asList(values));
    }
    if (type == Attribute.DATE) {
      return new Attribute(name, dateFormat);
    }
    Attribute made = new Attribute(name, type == Attribute.STRING);
    Arrays.stream(values).forEach(made::addStringValue);
    return made;
  }

  /** From the rows of all its bags, end to end. */
  public static Attribute relational(String name, Instances rows, int[] sizes) {
    Attribute made = new Attribute(name, new Instances(rows, 0));
    int start = 0;
    for (int size : sizes) {
      made.addRelation(new Instances(rows, start, size));
      start += size;
    }
    return made;
  }

  public static String[] names(Instances data) {
    return IntStream.range(0, data.numAttributes())
        .mapToObj(a -> data.attribute(a).name())
        .toArray(String[] ::new);
  }

  /** The places of the attributes of which there is more to say than their names. */
  public static int[] notPlainNumbers(Instances data) {
    return IntStream.range(0, data.numAttributes())
        .filter(
            a -> data.attribute(a).type() != Attribute.NUMERIC || data.attribute(a).weight() != 1)
        .toArray();
  }

  public static String[] values(Attribute attribute) {
    return IntStream.range(0, attribute.numValues())
        .mapToObj(attribute::value)
        .toArray(String[] ::new);
  }

  public static int[] bagSizes(Attribute relational) {
    return IntStream.range(0, relational.numValues())
        .map(bag -> relational.relation(bag).size())
        .toArray();
  }

  /**
   * The rows of all the bags, end to end. Each bag may number its own texts, so they are copied.
   */
  public static Instances bagRows(Attribute relational) {
    Instances rows = relational.relation().stringFreeStructure();
    for (int bag = 0; bag < relational.numValues(); bag++) {
      relational.relation(bag).forEach(row -> Tables.addWithValues(rows, row));
    }
    return rows;
  }
}
