package wekaecoc.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import wekaecoc.bridge.Heap;

/** Some rows on their way to or from Python, as a compressed sparse row matrix. */
public final class Block {
  /** How many values each row has. */
  public final int[] sizes;

  /** Each value's attribute. It is empty if every row is dense. */
  public final int[] attributes;

  /** The values that WEKA stores, which for a dense row are all of them. A missing one is NaN. */
  public final double[] values;

  public final double[] weights;
  public final boolean[] isDense;

  Block(List<Instance> rows) {
    sizes = new int[rows.size()];
    weights = new double[rows.size()];
    isDense = new boolean[rows.size()];
    boolean allDense = true;
    int count = 0;
    for (int r = 0; r < rows.size(); r++) {
      Instance row = rows.get(r);
      count += sizes[r] = row.numValues();
      weights[r] = row.weight();
      allDense &= isDense[r] = !(row instanceof SparseInstance);
    }
    values = new double[count];
    attributes = new int[allDense ? 0 : count];
    int at = 0;
    for (Instance row : rows) {
      if (allDense) {
        System.arraycopy(row.toDoubleArray(), 0, values, at, row.numValues());
      }
      for (int i = 0; !allDense && i < row.numValues(); i++) {
        attributes[at + i] = row.index(i);
        values[at + i] = row.valueSparse(i);
      }
      at += row.numValues();
    }
  }

  /** The rows from this one on, until they hold about so many values. */
  public static Block of(Instances data, int first, int mostValues) {
    List<Instance> rows = new ArrayList<>();
    Iterator<Instance> rest = data.listIterator(first);
    for (int held = 0; held < mostValues && rest.hasNext();) {
      rows.add(rest.next());
      held += 1 + rows.get(rows.size() - 1).numValues();
    }
    return new Block(rows);
  }

  /** Appends rows, given end to end. */
  public static void appendDense(Instances data, double[] values, double[] weights) {
    int width = data.numAttributes();
    append(data, weights.length,
        r -> new DenseInstance(weights[r], Arrays.copyOfRange(values, r * width, (r + 1) * width)));
  }

  /** Appends rows whose attributes rise. Those at the places denseRows are made dense. */
  public static void appendSparse(Instances data, int[] starts, int[] attributes, double[] values,
      double[] weights, int[] denseRows) {
    append(data, weights.length, r -> {
      double[] rowValues = Arrays.copyOfRange(values, starts[r], starts[r + 1]);
      int[] places = Arrays.copyOfRange(attributes, starts[r], starts[r + 1]);
      if (Arrays.binarySearch(denseRows, r) < 0) {
        return new SparseInstance(weights[r], rowValues, places, data.numAttributes());
      }
      double[] all = new double[data.numAttributes()];
      for (int i = 0; i < places.length; i++) {
        all[places[i]] = rowValues[i];
      }
      return new DenseInstance(weights[r], all);
    });
  }

  private static void append(Instances data, int count, IntFunction<Instance> row) {
    try {
      for (int r = 0; r < count; r++) {
        data.add(row.apply(r));
      }
      Heap.requireRoom();
    } catch (OutOfMemoryError full) {
      while (!data.isEmpty()) { // Or Python's traceback would keep the heap full.
        data.delete(data.size() - 1);
      }
      throw full;
    }
  }
}
