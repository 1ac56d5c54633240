package wekaecoc.j48;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.ModelSelection;
import weka.core.Attribute;
import weka.core.ContingencyTables;
import weka.core.Instance;
import weka.core.Instances;
import wekaecoc.data.Ranks;

/**
 * Grows the very trees that J48 grows, for all the columns of a fold, from one ranking of its rows.
 * WEKA's tree class still does the recursion, the collapsing and the pruning.
 */
public final class TunedJ48 {
  /** Beyond this, the middle of two values can overflow. */
  private static final double LARGEST_VALUE = Double.MAX_VALUE / 2;
  /** Far below where a sum of weights, times its logarithm, would overflow. */
  private static final double LARGEST_WEIGHT = 1e100;

  private final Instances fold;
  private final Ranks[] attributes;
  /** Null unless the ranks are sparse. */
  private final SparseSearch.Slots slots;
  private final int mostRanks;
  private final double[] nLogN;
  private final int[] classOf;
  private final int[] classSizes;
  /** By row number, whether the row has no missing value. */
  private final boolean[] complete;
  /** Whether every row is complete and weighs 1. */
  private final boolean clean;
  /** Classes with a value or a weight so large that arithmetic on it could overflow. */
  private final boolean[] unfit;

  private TunedJ48(Instances fold) {
    this.fold = fold;
    attributes = Ranks.compact(fold);
    boolean sparse = attributes.length > 0 && attributes[0].rows != null;
    slots = sparse ? new SparseSearch.Slots(attributes, fold.size()) : null;
    mostRanks = Arrays.stream(attributes).mapToInt(ranks -> ranks.values.length).max().orElse(0);
    nLogN = new double[fold.size() + 1];
    Arrays.setAll(nLogN, n -> ContingencyTables.lnFunc(n));
    classOf = new int[fold.size()];
    classSizes = new int[fold.numClasses()];
    unfit = new boolean[fold.numClasses()];
    complete = new boolean[fold.size()];
    boolean allClean = true;
    for (int i = 0; i < classOf.length; i++) {
      Instance row = fold.instance(i);
      classOf[i] = (int) row.classValue();
      classSizes[classOf[i]]++;
      complete[i] = !row.hasMissingValue();
      allClean &= complete[i] && row.weight() == 1;
      boolean fit = row.weight() >= 0 && row.weight() < LARGEST_WEIGHT;
      for (int v = 0; v < row.numValues(); v++) {
        fit &= row.isMissingSparse(v) || Math.abs(row.valueSparse(v)) < LARGEST_VALUE;
      }
      unfit[classOf[i]] |= !fit;
    }
    clean = allClean;
  }

  /** Null unless the learner is a J48 whose trees can be matched on such data. */
  public static TunedJ48 prepare(Classifier learner, Instances fold) {
    if (!VerifiedJ48.is(learner) || fold.checkForStringAttributes()
        || fold.checkForAttributeType(Attribute.RELATIONAL)) {
      return null;
    }
    J48 j48 = (J48) learner;
    if (j48.getBinarySplits() || j48.getReducedErrorPruning() || j48.getSaveInstanceData()
        || j48.getMinNumObj() < 1) {
      return null;
    }
    try {
      j48.buildClassifier(new Instances(fold, 0));
    } catch (Exception refused) {
      return null; // The stock J48 will refuse these options again, in its own words.
    }
    return new TunedJ48(fold);
  }

  /** Whether this column has rows, and only rows that can be matched exactly. */
  public boolean covers(byte[] sides) {
    for (int c = 0; c < sides.length; c++) {
      if (sides[c] != 0 && unfit[c]) {
        return false;
      }
    }
    return size(sides) > 0;
  }

  private int size(byte[] sides) {
    int rows = 0;
    for (int c = 0; c < sides.length; c++) {
      rows += sides[c] == 0 ? 0 : classSizes[c];
    }
    return rows;
  }

  /**
   * Trains an untrained J48 on a column. Where it costs nothing, it also adds each class's rightly
   * classified rows to right, and then returns true.
   */
  public boolean grow(Classifier untrained, Instances header, byte[] sides, double[] right)
      throws Exception {
    J48 j48 = (J48) untrained;
    NodeRows rows = rowsOf(header, sides);
    RankSelection selection =
        new RankSelection(j48, fold, attributes, complete, search(j48, rows), rows);
    // With its own clean-up off, the tree keeps each node's rows, which countAtLeaves reads.
    C45PruneableClassifierTree tree = new C45PruneableClassifierTree(selection, !j48.getUnpruned(),
        j48.getConfidenceFactor(), j48.getSubtreeRaising(), false, j48.getCollapseTree());
    tree.buildTree(rows, true);
    if (j48.getCollapseTree()) {
      tree.collapse();
    }
    if (!j48.getUnpruned()) {
      tree.prune();
    }
    handOver(tree, selection.plain());
    Fields.ROOT.set(j48, tree);
    if (rows.clean()) {
      countAtLeaves(tree, right);
    }
    tree.cleanup(new Instances(header, 0));
    return rows.clean();
  }

  private CutSearch search(J48 j48, NodeRows root) {
    int minRows = j48.getMinNumObj();
    boolean mdl = j48.getUseMDLcorrection();
    if (slots != null) {
      return new SparseSearch(slots, nLogN, mostRanks, minRows, mdl);
    }
    return root.clean() && !mdl ? new SortedSearch(attributes, root, nLogN, mostRanks, minRows)
                                : new CutSearch(nLogN, mostRanks, minRows, mdl);
  }

  private NodeRows rowsOf(Instances header, byte[] sides) {
    int[] entries = new int[size(sides)];
    int positives = 0;
    for (int row = 0, at = 0; at < entries.length; row++) {
      int side = sides[classOf[row]];
      int label = (side + 1) >> 1;
      entries[at] = 2 * row + label;
      positives += label;
      at += side & 1;
    }
    if (clean) {
      return new NodeRows(header, entries, positives);
    }
    double[] weights = new double[entries.length];
    Arrays.setAll(weights, i -> fold.instance(entries[i] >> 1).weight());
    return NodeRows.of(header, entries, weights, complete);
  }

  /** Makes the tree just what J48 would have left, with only WEKA's own classes in it. */
  private static void handOver(ClassifierTree node, ModelSelection plain)
      throws ReflectiveOperationException {
    Fields.SELECTION.set(node, plain);
    Fields.CLEANUP.setBoolean(node, true);
    if (!node.isLeaf()) {
      Fields.MODEL.set(node, ((RankSplit) node.getLocalModel()).plain());
      for (ClassifierTree son : node.getSons()) {
        handOver(son, plain);
      }
    }
  }

  /** Each clean row is at one leaf, so the leaves tell which rows the tree gets right. */
  private void countAtLeaves(ClassifierTree node, double[] right) {
    if (node.isLeaf()) {
      NodeRows rows = (NodeRows) node.getTrainingData();
      int answer = 2 * rows.positives > rows.entries.length ? 1 : 0;
      for (int entry : rows.entries) {
        right[classOf[entry >> 1]] += (entry & 1) == answer ? 1 : 0;
      }
    } else {
      for (ClassifierTree son : node.getSons()) {
        countAtLeaves(son, right);
      }
    }
  }
}
