package wekaecoc.quick;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * A code such as one-vs-one, whose every column sets its own pair of classes against each other.
 * The most opposed column is then the one against the best-ranked rival that has not been met.
 */
final class PairLayout implements Layout {
  private static final int NONE = -1;

  private final Costs costs;
  /** The words in a set of classes. */
  private final int words;
  /** Classes by classes: the side on which the first meets the second. */
  private final int[] sideAgainst;
  /** Classes by classes: the weight of the first's cell there. Null if all live cells weigh 1. */
  private final double[][] weightAgainst;
  /** For each class, the set of those that it meets in its live cells. */
  private final long[] rivals;
  /** Each class's sum of spans. */
  private final long[] spans;

  /** Whether each side has one class, no pair meets twice, and a table of pairs wastes little. */
  static boolean fits(Costs costs) {
    int[] classOn = classOnEachSide(costs);
    long cells = Arrays.stream(costs.sides).mapToLong(own -> own.length).sum();
    return cells == classOn.length && Arrays.stream(classOn).noneMatch(c -> c == NONE)
        && 4 * cells >= (long) costs.classCount * costs.classCount
        && Arrays.stream(costs.sides)
               .allMatch(own
                   -> Arrays.stream(own).map(side -> classOn[side ^ 1]).distinct().count()
                       == own.length);
  }

  private static int[] classOnEachSide(Costs costs) {
    int[] classOn = new int[2 * costs.columnCount];
    Arrays.fill(classOn, NONE);
    for (int c = 0; c < costs.classCount; c++) {
      for (int side : costs.sides[c]) {
        classOn[side] = c;
      }
    }
    return classOn;
  }

  PairLayout(Costs costs) {
    this.costs = costs;
    int k = costs.classCount;
    words = (k + 63) / 64;
    sideAgainst = new int[k * k];
    double[][] weights = new double[k][k];
    rivals = new long[k * words];
    spans = new long[k];
    int[] classOn = classOnEachSide(costs);
    boolean allOne = true;
    for (int c = 0; c < k; c++) {
      for (int cell = 0; cell < costs.sides[c].length; cell++) {
        int side = costs.sides[c][cell];
        int rival = classOn[side ^ 1];
        sideAgainst[c * k + rival] = side;
        weights[c][rival] = costs.weights[c][cell];
        allOne &= weights[c][rival] == 1;
        long span = costs.span(side, weights[c][rival]);
        spans[c] += span;
        rivals[c * words + (rival >> 6)] |= span > 0 ? 1L << rival : 0;
      }
    }
    weightAgainst = allOne ? null : weights;
  }

  @Override
  public Race[] newRaces(int count, double[] prices, double ceiling) {
    return Stream.generate(() -> new PairRace(prices, ceiling)).limit(count).toArray(Race[] ::new);
  }

  private final class PairRace extends Race {
    /** For each class, the rivals that it has still to meet. */
    private final long[] unmet = new long[rivals.length];

    private final long[] pending = new long[spans.length];
    /** The places of the two classes in the chosen column, and the side of the one ahead. */
    private int ahead, behind, sideAhead;

    PairRace(double[] prices, double ceiling) {
      super(PairLayout.this.costs, prices, ceiling);
    }

    @Override
    void openAllColumns() {
      System.arraycopy(rivals, 0, unmet, 0, unmet.length);
      System.arraycopy(spans, 0, pending, 0, pending.length);
    }

    @Override
    boolean hasOpenColumn(int c) {
      return pending[c] > 0;
    }

    @Override
    long pending(int c) {
      return pending[c];
    }

    /** No rival shares a side with the favourite, so the runner-up is the one to fear. */
    @Override
    boolean cannotBeCaught() {
      return lead(1) > pending[ranking.classAt(0)];
    }

    @Override
    int mostOpposed(int place) {
      int own = ranking.classAt(place);
      int other = -1;
      int rival;
      do {
        rival = ranking.classAt(++other);
      } while ((unmet[own * words + (rival >> 6)] & 1L << rival) == 0);
      ahead = Math.min(place, other);
      behind = Math.max(place, other);
      sideAhead = sideAgainst[own * costs.classCount + rival] ^ (place < other ? 0 : 1);
      return sideAhead >> 1;
    }

    @Override
    void charge(int column, int answer) {
      int first = ranking.classAt(ahead), second = ranking.classAt(behind);
      // The one behind moves first, which leaves the other in its place.
      ranking.raise(behind, meet(second, first, sideAhead ^ 1, answer));
      ranking.raise(ahead, meet(first, second, sideAhead, answer));
    }

    /** Closes a class's cell against a rival, and gives its excess. */
    private long meet(int c, int rival, int side, int answer) {
      double weight = weightAgainst == null ? 1 : weightAgainst[c][rival];
      unmet[c * words + (rival >> 6)] &= ~(1L << rival);
      pending[c] -= costs.span(side, weight);
      return excess(answer, side, weight);
    }
  }
}
