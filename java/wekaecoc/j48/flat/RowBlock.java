package wekaecoc.j48.flat;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import weka.core.Instance;

/**
 * Rows that go down many trees. At each node they are divided between its sons together, so that no
 * row's step waits for another's, and none needs a branch that the processor could miss. One per
 * thread.
 */
public final class RowBlock {
  /** With more attributes than this, copying a row's values costs more than it saves. */
  static final int MOST_ATTRIBUTES = 256;

  private final Instance[] rows;
  /** By attribute and then by row, the values of the rows that go together. */
  private final double[][] values;
  private final boolean[] goesAlone;
  /** The rows that go together. Those at one node stand side by side. */
  private final int[] together;
  private final int[] spare;
  /** By row, the leaf that it has reached. */
  private final int[] leaves;

  public RowBlock(Instance[] rows) {
    this.rows = rows;
    values = new double[Math.min(rows[0].numAttributes(), MOST_ATTRIBUTES)][rows.length];
    goesAlone = new boolean[rows.length];
    for (int r = 0; r < rows.length; r++) {
      double[] own = finiteValues(rows[r]);
      goesAlone[r] = own == null;
      for (int attribute = 0; own != null && attribute < own.length; attribute++) {
        values[attribute][r] = own[attribute];
      }
    }
    together = IntStream.range(0, rows.length).filter(r -> !goesAlone[r]).toArray();
    spare = new int[rows.length];
    leaves = new int[rows.length];
  }

  /** Null if the row is too wide, or has a missing or an infinite value. */
  static double[] finiteValues(Instance row) {
    if (row.numAttributes() > MOST_ATTRIBUTES) {
      return null;
    }
    double[] values = row.toDoubleArray();
    values[row.classIndex()] = 0;
    return FlatTree.allFinite(values) ? values : null;
  }

  /** Writes the probabilities of both labels, as rows by trees by 2, from answers[at] on. */
  public void answer(FlatTree[] trees, double[] answers, int at) {
    int stride = 2 * trees.length;
    Map<FlatTree, Integer> firstColumns = new IdentityHashMap<>();
    for (int t = 0; t < trees.length; t++) {
      Integer earlier = firstColumns.putIfAbsent(trees[t], t);
      if (earlier == null) {
        answer(trees[t], answers, at + 2 * t, stride);
        continue;
      }
      for (int row = at; row < at + rows.length * stride; row += stride) {
        answers[row + 2 * t] = answers[row + 2 * earlier];
        answers[row + 2 * t + 1] = answers[row + 2 * earlier + 1];
      }
    }
  }

  private void answer(FlatTree tree, double[] answers, int at, int stride) {
    if (tree.thresholdsOnly()) {
      descend(tree, 0, 0, together.length);
    }
    for (int r = 0; r < rows.length; r++) {
      if (tree.thresholdsOnly() && !goesAlone[r]) {
        tree.answerAt(leaves[r], answers, at + r * stride);
      } else {
        tree.answer(rows[r], answers, at + r * stride);
      }
    }
  }

  /** Writes each row's leaf to found[at] on, counted from first. No row may lack a value. */
  public void leaves(FlatTree tree, int first, int[] found, int at) {
    if (tree.thresholdsOnly()) {
      descend(tree, 0, 0, together.length);
    }
    for (int r = 0; r < rows.length; r++) {
      boolean descended = tree.thresholdsOnly() && !goesAlone[r];
      found[at + r] = first + (descended ? leaves[r] : tree.stop(0, rows[r]));
    }
  }

  /** Takes a stretch of the rows that go together from a node to their leaves. */
  private void descend(FlatTree tree, int node, int start, int end) {
    while (start < end && tree.kind[node] == FlatTree.THRESHOLD) {
      int middle = divide(values[tree.attribute[node]], tree.splitPoint[node], start, end);
      descend(tree, tree.firstSon[node], start, middle);
      node = tree.firstSon[node] + 1;
      start = middle;
    }
    for (int i = start; i < end; i++) {
      leaves[together[i]] = node;
    }
  }

  /** Moves the rows whose value is above the point to the end, and returns where they begin. */
  private int divide(double[] column, double point, int start, int end) {
    int left = start;
    int right = 0;
    for (int i = start; i < end; i++) {
      int row = together[i];
      int isAbove = (int) (Double.doubleToRawLongBits(point - column[row]) >>> 63);
      together[left] = row;
      spare[right] = row;
      left += 1 - isAbove;
      right += isAbove;
    }
    System.arraycopy(spare, 0, together, left, right);
    return left;
  }
}
