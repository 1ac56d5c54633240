package wekaecoc.j48.flat;

import java.util.Arrays;
import java.util.function.IntFunction;
import weka.core.Instance;
import wekaecoc.quick.Answers;

/** A forest's answers for a race. The questions of one call go down their trees four abreast. */
public final class ForestAnswers implements Answers {
  /** Stands in for the values of a row that goes alone. */
  private static final double[] NO_VALUES = new double[RowBlock.MOST_ATTRIBUTES];

  private final Forest forest;
  private final int[] treeOfColumn;
  private final IntFunction<Instance> rowOfNumber;
  private final boolean hard;

  /** The row that each question was last about, which it mostly is again. */
  private final int[] numbers = new int[AT_ONCE];
  private final Instance[] rows = new Instance[AT_ONCE];
  private final double[][] values = new double[AT_ONCE][];
  private final int[] places = new int[AT_ONCE];

  /** If hard, an answer is the forest's hardAnswer, and otherwise its answerNumber. */
  public ForestAnswers(
      Forest forest, int[] treeOfColumn, IntFunction<Instance> rowOfNumber, boolean hard) {
    this.forest = forest;
    this.treeOfColumn = treeOfColumn;
    this.rowOfNumber = rowOfNumber;
    this.hard = hard;
    Arrays.fill(numbers, -1);
    Arrays.fill(values, NO_VALUES);
  }

  @Override
  public void ask(int[] rowNumbers, int[] columns, int count, int[] answers) {
    boolean anyAbreast = false;
    for (int q = 0; q < count; q++) {
      if (numbers[q] != rowNumbers[q]) {
        numbers[q] = rowNumbers[q];
        rows[q] = rowOfNumber.apply(numbers[q]);
        double[] finite = RowBlock.finiteValues(rows[q]);
        values[q] = finite == null ? NO_VALUES : finite;
      }
      anyAbreast |= values[q] != NO_VALUES;
      places[q] = forest.root(treeOfColumn[columns[q]]);
    }
    if (anyAbreast) {
      forest.descend(values, places);
    }
    for (int q = 0; q < count; q++) {
      int tree = treeOfColumn[columns[q]];
      int place = values[q] == NO_VALUES ? forest.root(tree) : places[q];
      answers[q] = hard ? forest.hardAnswer(tree, place, rows[q])
                        : forest.answerNumber(tree, place, rows[q]);
    }
  }
}
