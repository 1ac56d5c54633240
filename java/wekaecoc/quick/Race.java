package wekaecoc.quick;

import java.util.Arrays;

/**
 * QuickECOC (Park and Fuernkranz) on one row at a time. Python's strategy `quick` is the
 * definition, and this gives its class and its count of evaluations.
 *
 * <p>Each class has a lower bound on its total, and the favourite has the least. While some rival
 * can still catch it, the favourite's open column that opposes the best-ranked rivals is evaluated.
 */
public abstract class Race {
  /** The result for a row that reaches the ceiling. */
  public static final int NO_CLASS = -1;
  /** The result for a tie that the costs leave to the caller. Every column has been evaluated. */
  public static final int TIED = -2;

  private static final int NOT_ASKED = -1;

  final Costs costs;
  final Ranking ranking;
  private final double[] prices;
  private final double ceiling;
  /** Each column's answer. They are kept only where a tie will need them. */
  private final int[] given;

  private Answers answers;
  private int evaluations;

  Race(Costs costs, double[] prices, double ceiling) {
    this.costs = costs;
    this.prices = prices;
    this.ceiling = ceiling;
    ranking = new Ranking(costs.floor);
    given = new int[costs.leavesTies ? costs.columnCount : 0];
  }

  /** The nearest class, and the lowest of several; or NO_CLASS, or TIED. */
  public final int run(Answers row) throws Exception {
    answers = row;
    evaluations = 0;
    Arrays.fill(given, NOT_ASKED);
    ranking.reset();
    openAllColumns();
    while (true) {
      int place = 0;
      boolean won = cannotBeCaught();
      if (!won && !hasOpenColumn(ranking.classAt(0))) {
        if (costs.leavesTies) {
          askTheRest();
          return TIED;
        }
        // Its total is final and the least, so only a tie with a lower class can beat it.
        place = ranking.placeOfLowestClassWithin(costs.tolerance);
        won = !hasOpenColumn(ranking.classAt(place));
      }
      if (won && ranking.totalAt(place) + pending(ranking.classAt(place)) < ceiling) {
        return ranking.classAt(place);
      }
      if (ranking.totalAt(0) >= ceiling) {
        return NO_CLASS;
      }
      evaluateMostOpposed(place);
    }
  }

  /** How many columns the last row evaluated. */
  public final int evaluations() {
    return evaluations;
  }

  /** After a row that was TIED, each column's answer. */
  final int[] everyAnswer() {
    return given.clone();
  }

  private void askTheRest() throws Exception {
    for (int column = 0; column < given.length; column++) {
      if (given[column] == NOT_ASKED) {
        ask(column);
      }
    }
  }

  /** Evaluates a column. Every evaluation goes through here. */
  final int ask(int column) throws Exception {
    int answer = answers.ask(column);
    evaluations++;
    if (costs.leavesTies) {
      given[column] = answer;
    }
    return answer;
  }

  /** What an answer adds to the total of a class whose cell has this side and weight. */
  final long excess(int answer, int side, double weight) {
    return Costs.units(prices[2 * answer + (side & 1)] * weight);
  }

  /** How far the rival in this place is behind the favourite, beyond a tie. */
  final long lead(int place) {
    return ranking.totalAt(place) - ranking.totalAt(0) - costs.tolerance;
  }

  abstract void openAllColumns();

  /** Whether any of the class's live cells is in a column that has not been evaluated. */
  abstract boolean hasOpenColumn(int c);

  /** The most that the open columns can add to the class's total. */
  abstract long pending(int c);

  /** Whether the favourite stays ahead of every rival, whatever the open columns answer. */
  abstract boolean cannotBeCaught();

  /**
   * Of the open live columns of the class in this place, evaluates the first with the greatest sum
   * of ranks on its other side, and ranks the classes anew.
   */
  abstract void evaluateMostOpposed(int place) throws Exception;
}
