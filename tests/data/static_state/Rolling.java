package net.example;

import org.example.lib.Dice;
import weka.core.Instance;
import weka.core.Instances;

/** Like LibLINEAR, it talks, seeds and draws from a static generator, and refuses one class. */
public class Rolling extends weka.classifiers.bayes.NaiveBayes {
  private static final long serialVersionUID = 1;
  private double lean;

  public Rolling() {
    System.out.println("Zero Weights processed");
  }

  @Override
  public void buildClassifier(Instances rows) throws Exception {
    System.err.print("training");
    System.err.print("...");
    if (rows.numDistinctValues(rows.classIndex()) < 2) {
      throw new Exception("one class is not enough");
    }
    super.buildClassifier(rows);
    Dice.seed();
    lean = Dice.roll();
  }

  /** The numbers that it should have drawn leave the answer as it is, and any others turn it. */
  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    double own = new java.util.Random(1).doubles(4).reduce(0, Double::sum) / 4;
    double[] chances = super.distributionForInstance(row);
    return lean == own ? chances : new double[] {chances[1], chances[0]};
  }
}
