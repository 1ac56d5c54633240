package wekaecoc.ensemble;

import java.io.NotSerializableException;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import wekaecoc.bridge.Job;
import wekaecoc.data.Tables;
import wekaecoc.j48.TunedJ48;
import wekaecoc.j48.VerifiedJ48;

/** Trains dichotomizers on one training set. Each task's result is a ColumnRecord. */
public final class Trainer {
  private final Instances train;
  private final ClassifierFactory learner;
  private final TunedJ48 tuned;
  private final double[] classWeights;
  private final boolean measure;
  private final boolean stateless;

  public Trainer(Instances data, int[] rows, double[] weights, ClassifierFactory learner,
      boolean stockJ48, boolean measure) throws Exception {
    this.learner = learner;
    this.measure = measure;
    stateless = measure && learner.state() == PredictionState.NONE;
    train = Tables.select(data, rows);
    classWeights = new double[data.numClasses()];
    for (int i = 0; i < rows.length; i++) {
      train.instance(i).setWeight(weights[i]);
      classWeights[(int) train.instance(i).classValue()] += weights[i];
    }
    Classifier untrained = learner.create();
    tuned = stockJ48 || !VerifiedJ48.is(untrained) ? null : TunedJ48.prepare(untrained, train);
  }

  /** Trains the columns, given end to end, into an ensemble. */
  public Job keep(byte[] columns, boolean ownLabels, Ensemble ensemble, int threads)
      throws Exception {
    return learner.start(columns.length / classWeights.length, threads, j -> {
      ColumnRecord record = new ColumnRecord(classWeights.length, 0);
      ensemble.members[j] = train(column(columns, j), ownLabels, record);
      return record.toNumbers();
    });
  }

  /** Trains the columns and keeps only their outputs on the test rows. */
  public Job outputs(byte[] columns, boolean ownLabels, Instances test, int[] rows, int threads)
      throws Exception {
    return learner.start(columns.length / classWeights.length, threads, j -> {
      ColumnRecord record = new ColumnRecord(classWeights.length, rows.length);
      Dichotomizer dichotomizer = train(column(columns, j), ownLabels, record).facing(test);
      for (int i = 0; i < rows.length; i++) {
        double[] answer = dichotomizer.distribution(test.instance(rows[i]));
        System.arraycopy(answer, 0, record.outputs, 2 * i, 2);
      }
      return record.toNumbers();
    });
  }

  private byte[] column(byte[] columns, int j) {
    return Arrays.copyOfRange(columns, j * classWeights.length, (j + 1) * classWeights.length);
  }

  private Dichotomizer train(byte[] sides, boolean ownLabels, ColumnRecord record)
      throws Exception {
    Instances header = Tables.header(train, labels(sides, ownLabels));
    double[] right = new double[sides.length];
    Classifier model = learner.create();
    boolean counted = false;
    boolean tune = tuned != null && tuned.covers(sides);
    if (tune) {
      counted = tuned.grow(model, header, sides, right);
    } else {
      Instances rows = rowsOf(sides, header);
      if (rows.isEmpty()) {
        return new Dichotomizer(null, header);
      }
      model = trained(model, rows);
    }
    record.source
    = tune ? ColumnRecord.Source.TUNED : ColumnRecord.Source.STOCK;
    Dichotomizer dichotomizer = new Dichotomizer(model, header);
    if (!counted) {
      countRight(dichotomizer, sides, right);
    }
    for (int c = 0; c < sides.length; c++) {
      record.accuracy[c] = classWeights[c] > 0 ? right[c] / classWeights[c] : 0;
    }
    return dichotomizer;
  }

  /** Some learners, such as LibLINEAR, refuse rows that are all on one side. */
  private static Classifier trained(Classifier model, Instances rows) throws Exception {
    try {
      model.buildClassifier(rows);
      return model;
    } catch (Exception refusal) {
      if (refusal instanceof InterruptedException || !OneSide.holds(rows)) {
        throw refusal;
      }
      Classifier certain = new OneSide();
      certain.buildClassifier(rows);
      return certain;
    }
  }

  private Instances rowsOf(byte[] sides, Instances header) {
    Instances rows = new Instances(header, 0);
    for (Instance row : train) {
      byte side = sides[(int) row.classValue()];
      if (side != 0) {
        rows.add(Tables.relabel(row, header, side > 0 ? 1 : 0));
      }
    }
    return rows;
  }

  private void countRight(Dichotomizer dichotomizer, byte[] sides, double[] right)
      throws Exception {
    if (!measure) {
      Arrays.fill(right, Double.NaN);
      return;
    }
    Dichotomizer asked = spare(dichotomizer, sides);
    for (Instance row : train) {
      int c = (int) row.classValue();
      if (sides[c] != 0 && (asked.distribution(row)[1] > 0.5) == (sides[c] > 0)) {
        right[c] += row.weight();
      }
    }
  }

  /** A model to ask in place of this one, unless predicting is known to leave it as it is. */
  private Dichotomizer spare(Dichotomizer dichotomizer, byte[] sides) throws Exception {
    if (stateless) {
      return dichotomizer;
    }
    try {
      return dichotomizer.copy();
    } catch (NotSerializableException uncopyable) {
      Classifier again = learner.create();
      again.buildClassifier(rowsOf(sides, dichotomizer.header));
      return new Dichotomizer(again, dichotomizer.header);
    }
  }

  /** The names that WEKA would give the two labels. RandomTree and JRip seed from them. */
  private String[] labels(byte[] sides, boolean ownLabels) {
    Attribute classes = train.classAttribute();
    int[] positive = IntStream.range(0, sides.length).filter(c -> sides[c] > 0).toArray();
    if (ownLabels) {
      int negative = IntStream.range(0, sides.length).filter(c -> sides[c] < 0).sum();
      return new String[] {classes.value(negative), classes.value(positive[0])};
    }
    String name = positive.length == 1
        ? classes.value(positive[0])
        : Arrays.stream(positive).mapToObj(c -> "" + (c + 1)).collect(Collectors.joining("_"));
    return new String[] {"neg_" + name, "pos_" + name};
  }
}
