package wekaecoc.data;

import java.util.Arrays;
import weka.core.Instance;
import weka.core.Instances;

/**
 * One attribute's values as ranks among its distinct values, so that trees count and never sort.
 * Dense ranks list every row. Sparse ranks list only the rows whose value is not zero.
 */
public final class Ranks {
  public final int attribute;
  public final boolean nominal;
  /** The distinct values, rising. For a nominal attribute, all its label numbers. */
  public final double[] values;
  /** The rank that stands for a missing value: values.length, above all the others. */
  public final int missing;
  public final boolean anyMissing;
  /** The rank of each listed row. */
  public final int[] ofRow;
  /** The listed rows, rising, or null if all are listed. */
  public final int[] rows;
  /** The rank of the rows that are not listed. */
  public final int zero;
  /**
   * A bit for each listed row, folded to a size that suits their number. It spares most searches.
   */
  private final long[] mayBeListed;

  /** The column has the value of each listed row. */
  private Ranks(Instances data, int attribute, double[] column, int[] rows) {
    this.attribute = attribute;
    this.rows = rows;
    nominal = data.attribute(attribute).isNominal();
    for (int i = 0; i < column.length; i++) {
      column[i] += 0.0; // Makes -0.0 and 0.0 one value.
    }
    ofRow = new int[column.length];
    if (nominal) {
      values = new double[data.attribute(attribute).numValues()];
      Arrays.setAll(values, label -> label);
      Arrays.setAll(ofRow, i -> Double.isNaN(column[i]) ? values.length : (int) column[i]);
    } else {
      // A longer copy ends in a zero.
      values = rank(rows == null ? column : Arrays.copyOf(column, column.length + 1), ofRow);
    }
    missing = values.length;
    zero = atMost(0);
    anyMissing = Arrays.stream(ofRow).anyMatch(rank -> rank == missing);
    mayBeListed = rows == null ? null : new long[Integer.highestOneBit(rows.length / 2 + 1)];
    for (int i = 0; rows != null && i < rows.length; i++) {
      mayBeListed[wordOf(rows[i])] |= 1L << rows[i];
    }
  }

  /** The dense ranks of every attribute but the class. */
  public static Ranks[] of(Instances data) {
    Ranks[] all = new Ranks[data.numAttributes() - 1];
    for (int i = 0; i < all.length; i++) {
      int attribute = i < data.classIndex() ? i : i + 1;
      all[i] = new Ranks(data, attribute, data.attributeToDoubleArray(attribute), null);
    }
    return all;
  }

  /** The same as sparse ranks, if that is much smaller, and otherwise as dense ones. */
  public static Ranks[] compact(Instances data) {
    int[] counts = new int[data.numAttributes()];
    for (Instance row : data) {
      for (int v = 0; v < row.numValues(); v++) {
        counts[row.index(v)] += row.valueSparse(v) != 0 ? 1 : 0;
      }
    }
    long nonZero = Arrays.stream(counts).asLongStream().sum() - counts[data.classIndex()];
    return 5 * nonZero < (long) data.size() * (counts.length - 1) ? sparse(data, counts) : of(data);
  }

  /** Each attribute has this count of values that are not zero. */
  private static Ranks[] sparse(Instances data, int[] counts) {
    int[][] rows = new int[counts.length][];
    double[][] columns = new double[counts.length][];
    Arrays.setAll(rows, attribute -> new int[counts[attribute]]);
    Arrays.setAll(columns, attribute -> new double[counts[attribute]]);
    int[] filled = new int[counts.length];
    for (int r = 0; r < data.size(); r++) {
      Instance row = data.instance(r);
      for (int v = 0; v < row.numValues(); v++) {
        if (row.valueSparse(v) != 0) {
          int attribute = row.index(v);
          rows[attribute][filled[attribute]] = r;
          columns[attribute][filled[attribute]++] = row.valueSparse(v);
        }
      }
    }
    Ranks[] all = new Ranks[counts.length - 1];
    for (int i = 0; i < all.length; i++) {
      int attribute = i < data.classIndex() ? i : i + 1;
      all[i] = new Ranks(data, attribute, columns[attribute], rows[attribute]);
      columns[attribute] = null;
    }
    return all;
  }

  /** A row's rank. */
  public int of(int row) {
    if (rows == null) {
      return ofRow[row];
    }
    int found = (mayBeListed[wordOf(row)] & 1L << row) == 0 ? -1 : Arrays.binarySearch(rows, row);
    return found < 0 ? zero : ofRow[found];
  }

  private int wordOf(int row) {
    return row >> 6 & mayBeListed.length - 1;
  }

  /** The rank of the greatest value that is not above this one. */
  public int atMost(double value) {
    int found = Arrays.binarySearch(values, value + 0.0);
    return found >= 0 ? found : -found - 2;
  }

  /** Fills in the ranks of the column's first values, and returns its distinct ones. */
  private static double[] rank(double[] column, int[] ranks) {
    double[] distinct = new double[column.length];
    int count = 0;
    for (int i : RadixSort.order(column)) {
      boolean known = !Double.isNaN(column[i]);
      if (known && (count == 0 || column[i] != distinct[count - 1])) {
        distinct[count++] = column[i];
      }
      if (i < ranks.length) {
        ranks[i] = known ? count - 1 : count;
      }
    }
    return Arrays.copyOf(distinct, count);
  }
}
