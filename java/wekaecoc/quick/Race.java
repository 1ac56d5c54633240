package wekaecoc.quick;

import java.util.Arrays;

/**
 * QuickECOC (Park and Fuernkranz) on one row at a time. Python's strategy `quick` is the
 * definition, and this gives its class and its count of evaluations.
 *
 * <p>Each class has a lower bound on its total, and the favourite has the least. While some rival
 * can still catch it, the favourite's open column that opposes the best-ranked rivals is evaluated.
 *
 * <p>Call {@link #start}, and then {@link #advance} with each answer, until they give false.
 */
public abstract class Race {
  /** The result for a row that reaches the ceiling. */
  public static final int NO_CLASS = -1;
  /** The result for a tie that the costs leave to the caller. Every column has been evaluated. */
  public static final int TIED = -2;

  private static final int NOT_ASKED = -1;
  private static final int RUNNING = -3;

  final Costs costs;
  final Ranking ranking;
  /** The column that the row needs next. */
  int column;

  private final double[] prices;
  private final double ceiling;
  /** Each column's answer. They are kept only where a tie will need them. */
  private final int[] given;

  private int result;
  private int evaluations;

  Race(Costs costs, double[] prices, double ceiling) {
    this.costs = costs;
    this.prices = prices;
    this.ceiling = ceiling;
    ranking = new Ranking(costs.floor);
    given = new int[costs.leavesTies ? costs.columnCount : 0];
  }

  /** Begins a new row, and tells whether it needs a column. */
  public final boolean start() {
    result = RUNNING;
    evaluations = 0;
    Arrays.fill(given, NOT_ASKED);
    ranking.reset();
    openAllColumns();
    return choose();
  }

  /** The column that the row needs. */
  public final int column() {
    return column;
  }

  /** Takes that column's answer, and tells whether the row needs another. */
  public final boolean advance(int answer) {
    evaluations++;
    if (costs.leavesTies) {
      given[column] = answer;
      if (result == TIED) {
        return chooseAnyFrom(column);
      }
    }
    charge(column, answer);
    return choose();
  }

  /** Ends the row or sets its column, and tells whether it is still running. */
  boolean choose() {
    int place = 0;
    boolean won = cannotBeCaught();
    if (!won && !hasOpenColumn(ranking.classAt(0))) {
      if (costs.leavesTies) {
        result = TIED;
        return chooseAnyFrom(0);
      }
      // Its total is final and the least, so only a tie with a lower class can beat it.
      place = ranking.placeOfLowestClassWithin(costs.tolerance);
      won = !hasOpenColumn(ranking.classAt(place));
    }
    if (won && ranking.totalAt(place) + pending(ranking.classAt(place)) < ceiling) {
      result = ranking.classAt(place);
    } else if (ranking.totalAt(0) >= ceiling) {
      result = NO_CLASS;
    } else {
      column = mostOpposed(place);
    }
    return result == RUNNING;
  }

  private boolean chooseAnyFrom(int first) {
    column = first;
    while (column < given.length && given[column] != NOT_ASKED) {
      column++;
    }
    return column < given.length;
  }

  /** Once the row has ended: the nearest class, and the lowest of several; NO_CLASS; or TIED. */
  public final int result() {
    return result;
  }

  /** How many columns the row has evaluated. */
  final int evaluations() {
    return evaluations;
  }

  /** For a row that is TIED, each column's answer. */
  final int[] everyAnswer() {
    return given.clone();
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
   * Of the open live columns of the class in this place, the first with the greatest sum of ranks
   * on its other side.
   */
  abstract int mostOpposed(int place);

  /** Closes the column that {@link #mostOpposed} gave, and ranks the classes anew. */
  abstract void charge(int column, int answer);
}
