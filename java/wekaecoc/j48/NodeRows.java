package wekaecoc.j48;

import java.util.Enumeration;
import weka.classifiers.trees.j48.Distribution;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/**
 * The rows at a node, as numbers. WEKA's tree passes them around as Instances, and itself only ever
 * totals them by label, so it is shown stand-ins that have nothing but a label and a weight.
 *
 * <p>The rows are <em>clean</em> if each weighs 1 and has no missing value. Their sums are then
 * whole numbers, at this node and all below it, so their order does not matter.
 */
final class NodeRows extends Instances {
  private static final long serialVersionUID = 1L;
  static final int UNLISTED = -1;

  /** Twice the row's number, plus its label. */
  final int[] entries;
  /** Each entry's weight, or null if the rows are clean. */
  final double[] weights;
  /** How many entries have label 1. */
  final int positives;
  /** Where their stretch of a SortedSearch's lists begins. */
  int start = UNLISTED;

  /** Clean rows. */
  NodeRows(Instances header, int[] entries, int positives) {
    this(header, entries, null, positives);
  }

  private NodeRows(Instances header, int[] entries, double[] weights, int positives) {
    super(header, 0);
    this.entries = entries;
    this.weights = weights;
    this.positives = positives;
  }

  /** Rows that may be clean or not. By row number, complete tells which have no missing value. */
  static NodeRows of(Instances header, int[] entries, double[] weights, boolean[] complete) {
    boolean clean = true;
    int positives = 0;
    for (int i = 0; i < entries.length; i++) {
      clean = clean && weights[i] == 1 && complete[entries[i] >> 1];
      positives += entries[i] & 1;
    }
    return new NodeRows(header, entries, clean ? null : weights, positives);
  }

  boolean clean() {
    return weights == null;
  }

  /** How many rows each label has. */
  double[] counts() {
    return new double[] {entries.length - positives, positives};
  }

  /** The weight of each label, in one branch. */
  Distribution distribution() {
    if (clean()) {
      return new Distribution(new double[][] {counts()});
    }
    Tally tally = new Tally(1);
    for (int i = 0; i < entries.length; i++) {
      tally.addRow(0, entries[i] & 1, weights[i]);
    }
    return tally;
  }

  @Override
  public double sumOfWeights() {
    if (clean()) {
      return entries.length;
    }
    double sum = 0;
    for (double weight : weights) {
      sum += weight;
    }
    return sum;
  }

  /** A stand-in for each row, in order. For clean rows, one for each label will do. */
  @Override
  public Enumeration<Instance> enumerateInstances() {
    return clean() ? new StandIns(new int[] {0, 1}, counts()) : new StandIns(entries, weights);
  }

  /** One object that plays each row in turn. */
  private static final class StandIns extends DenseInstance implements Enumeration<Instance> {
    private static final long serialVersionUID = 1L;

    private final int[] entries;
    private final double[] weights;
    private int at = -1;

    StandIns(int[] entries, double[] weights) {
      super(0);
      this.entries = entries;
      this.weights = weights;
    }

    @Override
    public boolean hasMoreElements() {
      return at + 1 < entries.length;
    }

    @Override
    public Instance nextElement() {
      setWeight(weights[++at]);
      return this;
    }

    @Override
    public double classValue() {
      return entries[at] & 1;
    }
  }
}
