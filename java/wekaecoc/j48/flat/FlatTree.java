package wekaecoc.j48.flat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.BinC45Split;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.core.Instance;
import weka.core.Instances;
import wekaecoc.j48.Fields;
import wekaecoc.j48.VerifiedJ48;

/**
 * A trained two-class J48 as arrays, which gives its probabilities to the last bit. It copies no
 * row, and any number of threads may share it.
 *
 * <p>The nodes are numbered level by level from the root, 0, so a node's sons follow one another.
 */
public final class FlatTree {
  /** What a node is: the values of {@link #kind}. */
  private static final byte LEAF = 0;
  /** A leaf that no training row reached. It answers as its parent would. */
  private static final byte EMPTY_LEAF = 1;
  /** The first son takes the values up to the split point, and the second the rest. */
  static final byte THRESHOLD = 2;
  /** The first son takes the label whose number is the split point, and the second the rest. */
  private static final byte ONE_LABEL = 3;
  /** There is a son for each label. */
  private static final byte EACH_LABEL = 4;

  /** The answer of a column that had no training rows. */
  public static final FlatTree UNDECIDED = new FlatTree(1);

  static {
    Arrays.fill(UNDECIDED.probabilities, 0.5);
  }

  final byte[] kind;
  final int[] attribute;
  /** Infinite at a leaf, whose first son is itself, so that a step from a leaf goes nowhere. */
  final double[] splitPoint;
  final int[] firstSon;
  private final int[] sonCount;
  /** Two per node: a leaf's probabilities of label 0 and of label 1. */
  private final double[] probabilities;
  /** Each node's share of its parent's training weight. */
  private final double[] share;
  private boolean thresholdsOnly = true;

  /** Makes every node a leaf. */
  private FlatTree(int nodes) {
    kind = new byte[nodes];
    attribute = new int[nodes];
    splitPoint = new double[nodes];
    Arrays.fill(splitPoint, Double.POSITIVE_INFINITY);
    firstSon = new int[nodes];
    Arrays.setAll(firstSon, node -> node);
    sonCount = new int[nodes];
    probabilities = new double[2 * nodes];
    share = new double[nodes];
  }

  /** Null unless the model is a J48 whose answers are all numbers. */
  public static FlatTree of(Classifier model, Instances header) throws Exception {
    if (!VerifiedJ48.is(model)) {
      return null;
    }
    List<ClassifierTree> nodes = new ArrayList<>();
    nodes.add((ClassifierTree) Fields.ROOT.get(model));
    for (int i = 0; i < nodes.size(); i++) {
      if (!nodes.get(i).isLeaf()) {
        nodes.addAll(Arrays.asList(nodes.get(i).getSons()));
      }
    }
    FlatTree tree = new FlatTree(nodes.size());
    boolean laplace = ((J48) model).getUseLaplace();
    for (int i = 0, nextSon = 1; i < nodes.size(); i++) {
      ClassifierTree node = nodes.get(i);
      if (!node.isLeaf()) {
        tree.firstSon[i] = nextSon;
        tree.sonCount[i] = node.getSons().length;
        nextSon += tree.sonCount[i];
        tree.copyTest(i, node.getLocalModel(), header);
        tree.copySons(i, node, laplace);
      } else if (tree.kind[i] != EMPTY_LEAF) {
        tree.copyAnswer(i, node.getLocalModel(), -1, laplace);
      }
    }
    return allFinite(tree.probabilities) && allFinite(tree.share) ? tree : null;
  }

  private void copyTest(int node, ClassifierSplitModel split, Instances header) {
    boolean binary = split instanceof BinC45Split;
    attribute[node] = binary ? ((BinC45Split) split).attIndex() : ((C45Split) split).attIndex();
    double point = binary ? ((BinC45Split) split).splitPoint() : ((C45Split) split).splitPoint();
    splitPoint[node] = point + 0.0; // Turns -0.0 into 0.0.
    if (!header.attribute(attribute[node]).isNominal()) {
      kind[node] = THRESHOLD;
    } else {
      kind[node] = binary ? ONE_LABEL : EACH_LABEL;
      thresholdsOnly = false;
    }
  }

  private void copySons(int node, ClassifierTree parent, boolean laplace) throws Exception {
    ClassifierSplitModel split = parent.getLocalModel();
    for (int branch = 0; branch < sonCount[node]; branch++) {
      int son = firstSon[node] + branch;
      share[son] = split.distribution().perBag(branch) / split.distribution().total();
      if (Fields.EMPTY.getBoolean(parent.getSons()[branch])) {
        kind[son] = EMPTY_LEAF;
        copyAnswer(son, split, branch, laplace);
      }
    }
  }

  /** Asks WEKA for the answer of one branch of a model, or of all of it where branch is -1. */
  private void copyAnswer(int node, ClassifierSplitModel model, int branch, boolean laplace)
      throws Exception {
    for (int label = 0; label < 2; label++) {
      probabilities[2 * node + label] = laplace ? model.classProbLaplace(label, null, branch)
                                                : model.classProb(label, null, branch);
    }
  }

  /**
   * Seven numbers for each node: its kind, the feature that it tests, its count of sons, its split
   * point, its share and its two probabilities. Features are the attributes but for the class.
   */
  public double[] nodes(int classIndex) {
    double[] numbers = new double[7 * size()];
    for (int i = 0; i < size(); i++) {
      int feature = attribute[i] > classIndex ? attribute[i] - 1 : attribute[i];
      double[] node = {kind[i], feature, sonCount[i], splitPoint[i], share[i], probabilities[2 * i],
          probabilities[2 * i + 1]};
      System.arraycopy(node, 0, numbers, 7 * i, 7);
    }
    return numbers;
  }

  public int size() {
    return kind.length;
  }

  static boolean allFinite(double[] numbers) {
    for (double number : numbers) {
      if (!Double.isFinite(number)) {
        return false;
      }
    }
    return true;
  }

  /** Writes the row's two probabilities to answers[at] and answers[at + 1]. */
  public void answer(Instance row, double[] answers, int at) {
    answer(0, row, 1, answers, at);
  }

  /** The same for a part of a row, of this weight, that has reached this node. */
  private void answer(int node, Instance row, double weight, double[] answers, int at) {
    node = stop(node, row);
    if (kind[node] >= THRESHOLD) {
      answerByAllSons(node, row, weight, answers, at);
      return;
    }
    answers[at] = weight * probabilities[2 * node];
    answers[at + 1] = weight * probabilities[2 * node + 1];
  }

  /** Where a row stops below a node: at a leaf, or at a test whose value it lacks. */
  int stop(int node, Instance row) {
    while (kind[node] >= THRESHOLD) {
      double value = row.value(attribute[node]);
      if (Double.isNaN(value)) {
        break;
      }
      node = son(node, value);
    }
    return node;
  }

  /** A row without the tested value is shared out among the sons that had training rows. */
  private void answerByAllSons(int node, Instance row, double weight, double[] answers, int at) {
    double negative = 0;
    double positive = 0;
    for (int son = firstSon[node]; son < firstSon[node] + sonCount[node]; son++) {
      if (kind[son] != EMPTY_LEAF) {
        answer(son, row, share[son] * weight, answers, at);
        negative += answers[at];
        positive += answers[at + 1];
      }
    }
    answers[at] = negative;
    answers[at + 1] = positive;
  }

  /** The son that a known value leads to. */
  int son(int node, double value) {
    if (kind[node] == THRESHOLD) {
      return firstSon[node] + (value <= splitPoint[node] ? 0 : 1);
    }
    if (kind[node] == ONE_LABEL) {
      return firstSon[node] + ((int) value == (int) splitPoint[node] ? 0 : 1);
    }
    return firstSon[node] + Objects.checkIndex((int) value, sonCount[node]);
  }

  /** Whether every test is on a numeric attribute. */
  boolean thresholdsOnly() {
    return thresholdsOnly;
  }

  /** Writes a leaf's two probabilities to answers[at] and answers[at + 1]. */
  void answerAt(int leaf, double[] answers, int at) {
    answers[at] = probabilities[2 * leaf];
    answers[at + 1] = probabilities[2 * leaf + 1];
  }
}
