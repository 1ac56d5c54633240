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
 * <p>A node is two longs. A split on a number has the bits of its split point, and then its
 * attribute above the place of its first son. A leaf has the bits of its probability of label 1,
 * and then LEAF above the number of its answer. A split on labels has its number in its own tree,
 * and then BY_LABEL.
 */
public final class Forest {
  private static final int LEAF = -1;
  private static final int BY_LABEL = -2;
  private static final int NO_LEAF = -1;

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
        if (tree.kind[node] < FlatTree.THRESHOLD) {
          tree.answerAt(node, answer, 0);
          int number = numbers.computeIfAbsent(List.of(answer[0], answer[1]), a -> numbers.size());
          put(at, Double.doubleToRawLongBits(answer[1]), LEAF, number);
        } else if (tree.kind[node] == FlatTree.THRESHOLD) {
          long point = Double.doubleToRawLongBits(tree.splitPoint[node]);
          put(at, point, tree.attribute[node], roots[t] + 2 * tree.firstSon[node]);
        } else {
          put(at, node, BY_LABEL, 0);
        }
      }
    }
    leafAnswers = numbers.keySet().stream().flatMap(List::stream).mapToDouble(p -> p).toArray();
  }

  private void put(int at, long first, int high, int low) {
    nodes[at] = first;
    nodes[at + 1] = (long) high << 32 | low;
  }

  /** 1 if a tree gives the row more than a half for label 1, and else 0. */
  public int hardOutput(int tree, Instance row) {
    int leaf = leaf(tree, row);
    if (leaf != NO_LEAF) { // Positive doubles are in the order of their bits.
      return (int) (Double.doubleToRawLongBits(0.5) - Math.max(nodes[leaf], 0) >>> 63);
    }
    double[] answer = new double[2];
    trees[tree].answer(row, answer, 0);
    return answer[1] > 0.5 ? 1 : 0;
  }

  /** Which of the {@link #leafAnswers} a tree gives a row that has all its values. */
  public int answerNumber(int tree, Instance row) {
    return (int) nodes[leaf(tree, row) + 1];
  }

  /** The place of the row's leaf, or NO_LEAF if a missing value shares it out among several. */
  private int leaf(int tree, Instance row) {
    int at = roots[tree];
    while (true) {
      long link = nodes[at + 1];
      int attribute = (int) (link >> 32);
      if (attribute >= 0) {
        double value = row.value(attribute);
        if (Double.isNaN(value)) {
          return NO_LEAF;
        }
        at = (int) link + (value <= Double.longBitsToDouble(nodes[at]) ? 0 : 2);
      } else if (attribute == LEAF) {
        return at;
      } else {
        int node = (int) nodes[at];
        double label = row.value(trees[tree].attribute[node]);
        if (Double.isNaN(label)) {
          return NO_LEAF;
        }
        at = roots[tree] + 2 * trees[tree].son(node, label);
      }
    }
  }
}
