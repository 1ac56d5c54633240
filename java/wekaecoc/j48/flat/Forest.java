package wekaecoc.j48.flat;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weka.core.Instance;

/**
 * Many trees in one array, for a caller that asks them in no order. With arrays of its own, each
 * tree would miss the processor's cache several times. Any number of threads may share it.
 *
 * <p>A node is the bits of a double, and then a link: an attribute above a place. A split on a
 * number has its split point, and the place of its first son plus 1. Every other node links to its
 * own place, which is even. A leaf has twice the number of its answer, plus its {@link
 * #hardAnswer}. A split on labels has -1.
 */
public final class Forest {
  private static final int BY_LABEL = -1;

  private final FlatTree[] trees;
  /** The place of each tree's root. */
  private final int[] roots;

  private final long[] nodes;
  /** The distinct answers of all the leaves, each as the probabilities of label 0 and label 1. */
  public final double[] leafAnswers;

  public Forest(FlatTree[] trees) {
    this.trees = trees;
    roots = new int[trees.length];
    nodes = new long[Math.toIntExact(Arrays.stream(trees).mapToLong(t -> 2L * t.size()).sum())];
    Map<List<Double>, Integer> numbers = new LinkedHashMap<>();
    double[] answer = new double[2];
    for (int t = 0, at = 0; t < trees.length; t++) {
      FlatTree tree = trees[t];
      roots[t] = at;
      for (int node = 0; node < tree.size(); node++, at += 2) {
        double value = BY_LABEL;
        int place = at;
        if (tree.kind[node] == FlatTree.THRESHOLD) {
          value = tree.splitPoint[node];
          place = roots[t] + 2 * tree.firstSon[node] + 1;
        } else if (tree.kind[node] < FlatTree.THRESHOLD) {
          tree.answerAt(node, answer, 0);
          int number = numbers.computeIfAbsent(List.of(answer[0], answer[1]), a -> numbers.size());
          value = 2 * number + hardAnswer(answer);
        }
        nodes[at] = Double.doubleToRawLongBits(value);
        nodes[at + 1] = (long) tree.attribute[node] << 32 | place;
      }
    }
    leafAnswers = numbers.keySet().stream().flatMap(List::stream).mapToDouble(p -> p).toArray();
  }

  /** The place of a tree's root. */
  public int root(int tree) {
    return roots[tree];
  }

  /**
   * Moves four rows of finite values on from their places, for as long as they meet splits on
   * numbers. No step branches, so the processor can overlap their steps.
   */
  void descend(double[][] values, int[] places) {
    double[] ofA = values[0], ofB = values[1], ofC = values[2], ofD = values[3];
    int a = places[0], b = places[1], c = places[2], d = places[3];
    int before = 0;
    do {
      before = a + b + c + d;
      a = step(a, ofA);
      b = step(b, ofB);
      c = step(c, ofC);
      d = step(d, ofD);
    } while (a + b + c + d != before);
    places[0] = a;
    places[1] = b;
    places[2] = c;
    places[3] = d;
  }

  /** The sign bit of the split point less the value picks the son, as in RowBlock. */
  private int step(int place, double[] values) {
    long link = nodes[place + 1];
    double gap = Double.longBitsToDouble(nodes[place]) - values[(int) (link >> 32)];
    int goesRight = (int) (Double.doubleToRawLongBits(gap) >>> 63 & link);
    return ((int) link & ~1) + 2 * goesRight;
  }

  /**
   * What a tree says of a row that has reached a place: 1 if it gives label 1 more than a half,
   * and else 0.
   */
  public int hardAnswer(int tree, int place, Instance row) {
    int leaf = leaf(tree, place, row);
    if (leaf >= 0) {
      return leaf & 1;
    }
    double[] answer = new double[2];
    trees[tree].answer(row, answer, 0);
    return hardAnswer(answer);
  }

  private static int hardAnswer(double[] probabilities) {
    return probabilities[1] > 0.5 ? 1 : 0;
  }

  /** Which of the {@link #leafAnswers} a tree gives to a complete row that has reached a place. */
  int answerNumber(int tree, int place, Instance row) {
    return leaf(tree, place, row) >> 1;
  }

  /** What the row's leaf holds, or -1 if a missing value shares the row out among several. */
  private int leaf(int tree, int place, Instance row) {
    while (true) {
      long link = nodes[place + 1];
      double held = Double.longBitsToDouble(nodes[place]);
      boolean byNumber = (link & 1) == 1;
      if (!byNumber && held != BY_LABEL) {
        return (int) held;
      }
      double value = row.value((int) (link >> 32));
      if (Double.isNaN(value)) {
        return -1;
      }
      place = byNumber ? (int) link + (value <= held ? -1 : 1)
                       : roots[tree] + 2 * trees[tree].son((place - roots[tree]) / 2, value);
    }
  }
}
