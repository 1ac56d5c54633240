package wekaecoc.j48.flat;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Instance;

/**
 * Rows that go down many trees. One row's path is a chain of steps that each wait for the last, so
 * rows go four abreast, and the processor can overlap their steps. One per thread.
 */
public final class RowBlock {
  /** With more attributes than this, copying a row's values costs more than it saves. */
  static final int MOST_ATTRIBUTES = 256;

  private final Instance[] rows;
  /** Each row's values, or null for a row that goes alone. */
  private final double[][] values;
  /** The rows that have values. The last is repeated to fill the last four. */
  private final int[] abreast;
  /** The leaf that each of those rows has reached, by row. */
  private final int[] leaves;

  public RowBlock(Instance[] rows) {
    this.rows = rows;
    values = new double[rows.length][];
    Arrays.setAll(values, r -> finiteValues(rows[r]));
    int[] finite = IntStream.range(0, rows.length).filter(r -> values[r] != null).toArray();
    abreast = new int[(finite.length + 3) / 4 * 4];
    Arrays.setAll(abreast, i -> finite[Math.min(i, finite.length - 1)]);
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
    for (int t = 0; t < trees.length; t++) {
      answer(trees[t], answers, at + 2 * t, 2 * trees.length);
    }
  }

  private void answer(FlatTree tree, double[] answers, int at, int stride) {
    boolean together = tree.thresholdsOnly();
    for (int i = 0; together && i < abreast.length; i += 4) {
      descend(tree, abreast[i], abreast[i + 1], abreast[i + 2], abreast[i + 3]);
    }
    for (int r = 0; r < rows.length; r++) {
      if (together && values[r] != null) {
        tree.answerAt(leaves[r], answers, at + r * stride);
      } else {
        tree.answer(rows[r], answers, at + r * stride);
      }
    }
  }

  /** Takes four rows to their leaves. A step raises a row's node, unless that is a leaf. */
  private void descend(FlatTree tree, int rowA, int rowB, int rowC, int rowD) {
    double[] ofA = values[rowA], ofB = values[rowB], ofC = values[rowC], ofD = values[rowD];
    int a = 0, b = 0, c = 0, d = 0;
    int before = 0;
    do {
      before = a + b + c + d;
      a = tree.step(a, ofA);
      b = tree.step(b, ofB);
      c = tree.step(c, ofC);
      d = tree.step(d, ofD);
    } while (a + b + c + d != before);
    leaves[rowA] = a;
    leaves[rowB] = b;
    leaves[rowC] = c;
    leaves[rowD] = d;
  }
}
