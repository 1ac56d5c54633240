package wekaecoc.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/** Lets WEKA shuffle, stratify and resample a table of row numbers in place of the data. */
public final class Folds {
  private final Instances numbers;
  private final Random random;
  private final int folds;

  public Folds(Instances data, int[] rows, int folds, long seed) {
    this.folds = folds;
    numbers = numbered(data, rows);
    random = new Random(seed);
    numbers.randomize(random);
    numbers.stratify(folds);
  }

  /** Ask for each fold once, in order: the generator that made the folds shuffles each of them. */
  public int[] train(int fold) {
    return rowsOf(numbers.trainCV(folds, fold, random));
  }

  public int[] test(int fold) {
    return rowsOf(numbers.testCV(folds, fold));
  }

  /** The rows in the order of WEKA's percentage split. */
  public static int[] shuffle(Instances data, int[] rows, long seed) {
    Instances numbers = numbered(data, rows);
    numbers.randomize(new Random(seed));
    return rowsOf(numbers);
  }

  /** The generator that MultiClassClassifier takes from its training rows and its seed. */
  public static Random generator(Instances data, int[] rows, long seed) {
    return Tables.select(data, rows).getRandomNumberGenerator(seed);
  }

  /** The rows that MultiClassClassifier draws for a learner that cannot take weights. */
  public static int[] resample(Instances data, int[] rows, long seed) {
    return rowsOf(numbered(data, rows).resampleWithWeights(generator(data, rows, seed)));
  }

  private static Instances numbered(Instances data, int[] rows) {
    List<Attribute> attributes = List.of(new Attribute("row"), data.classAttribute().copy("class"));
    Instances numbers = new Instances("rows", new ArrayList<>(attributes), rows.length);
    numbers.setClassIndex(1);
    for (int row : rows) {
      Instance instance = data.instance(row);
      numbers.add(new DenseInstance(instance.weight(), new double[] {row, instance.classValue()}));
    }
    return numbers;
  }

  private static int[] rowsOf(Instances numbers) {
    return numbers.stream().mapToInt(row -> (int) row.value(0)).toArray();
  }
}
