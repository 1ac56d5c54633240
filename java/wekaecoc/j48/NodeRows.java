package wekaecoc.j48;

import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/**
 * The rows at a node, as numbers. WEKA's tree passes them around as Instances, and itself only ever
 * totals them by label, so it is shown one weighted stand-in for each label.
 */
final class NodeRows extends Instances {
  private static final long serialVersionUID = 1L;

  /** Twice the row's number, plus its label. */
  final int[] entries;
  final int positives;

  NodeRows(Instances header, int[] entries, int positives) {
    super(header, 0);
    this.entries = entries;
    this.positives = positives;
  }

  double[] counts() {
    return new double[] {entries.length - positives, positives};
  }

  @Override
  public double sumOfWeights() {
    return entries.length;
  }

  @Override
  public Enumeration<Instance> enumerateInstances() {
    return Collections.enumeration(
        List.of(new StandIn(0, entries.length - positives), new StandIn(1, positives)));
  }

  private static final class StandIn extends DenseInstance {
    private static final long serialVersionUID = 1L;

    StandIn(int label, int count) {
      super(count, new double[] {label});
    }

    @Override
    public double classValue() {
      return m_AttValues[0];
    }
  }
}
