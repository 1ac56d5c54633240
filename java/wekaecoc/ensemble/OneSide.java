package wekaecoc.ensemble;

import weka.classifiers.AbstractClassifier;
import weka.core.Instance;
import weka.core.Instances;

/** The model of a column whose rows are all on one side, where the learner refuses such rows. */
final class OneSide extends AbstractClassifier {
  private static final long serialVersionUID = 1;

  private int side;
  private String label;

  static boolean holds(Instances rows) {
    return rows.stream().allMatch(row -> row.classValue() == rows.get(0).classValue());
  }

  @Override
  public void buildClassifier(Instances rows) {
    side = (int) rows.get(0).classValue();
    label = rows.classAttribute().value(side);
  }

  @Override
  public double[] distributionForInstance(Instance row) {
    return new double[] {1 - side, side};
  }

  @Override
  public String toString() {
    return "Training rows of one side only: the answer is always " + label + ".";
  }
}
