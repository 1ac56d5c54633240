package wekaecoc.ensemble;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.classifiers.meta.MultiClassClassifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import wekaecoc.bridge.Job;
import wekaecoc.data.Tables;

/** WEKA's own multiclass work, called in batches. */
public final class WekaMulticlass {
  private WekaMulticlass() {}

  /** Trains a classifier per fold. Each result holds the test rows' distributions, end to end. */
  public static Job trainAndTest(ClassifierFactory learner, Instances data, Instances testData,
      int[][] train, int[][] test, int threads) throws Exception {
    return learner.start(train.length, threads, fold -> {
      Classifier classifier = learner.create();
      Instances training = Tables.select(data, train[fold]);
      if (classifier instanceof FilteredClassifier) {
        SampleByWeight.train((FilteredClassifier) classifier, training);
      } else {
        classifier.buildClassifier(training);
      }
      Instances rows = Tables.select(testData, test[fold]);
      int k = data.numClasses();
      double[] answers = new double[k * rows.size()];
      for (int i = 0; i < rows.size(); i++) {
        Instance row = Tables.relabel(rows.instance(i), rows, Utils.missingValue());
        System.arraycopy(classifier.distributionForInstance(row), 0, answers, k * i, k);
      }
      return answers;
    });
  }

  /** Java's logarithm, which now and then differs from C's in the last bit. */
  public static double[] logs(double[] values) {
    return Arrays.stream(values).map(Math::log).toArray();
  }

  /**
   * Couples each row's pairwise probabilities. Pair p sets class lower[p] against higher[p], and
   * chances holds the lower class's probability for every row and pair.
   */
  public static double[] couple(
      int k, int[] lower, int[] higher, double[] weights, double[] chances) throws Exception {
    int rows = chances.length / lower.length;
    double[] answers = new double[rows * k];
    double[][] pairWeights = new double[k][k];
    double[][] pairChances = new double[k][k];
    for (int row = 0; row < rows; row++) {
      for (int p = 0; p < lower.length; p++) {
        pairWeights[lower[p]][higher[p]] = weights[p];
        pairChances[lower[p]][higher[p]] = chances[row * lower.length + p];
      }
      double[] coupled = MultiClassClassifier.pairwiseCoupling(pairWeights, pairChances);
      System.arraycopy(coupled, 0, answers, row * k, k);
    }
    return answers;
  }
}
