package wekaecoc.quick;

import java.util.Arrays;

/** Any code, as sets of bits: the classes on each side, and the sides of each class. */
final class BitLayout implements Layout {
  /** Two cells of one side may each be rounded the wrong way. Python's swing allows the same. */
  private static final int ROOM_FOR_ROUNDING = 4;

  private static final long NEGATIVE_SIDES = 0x5555555555555555L;

  private final Costs costs;
  /** The words in a set of classes. */
  private final int words;
  /** For each side, the set of its classes, and the set of those whose cell there is live. */
  private final long[] members;
  private final long[] liveMembers;
  /** For each class, the set of the sides of its live cells. */
  private final long[][] liveSides;
  /** Columns by classes: the weight of each cell. Null if all live cells weigh 1. */
  private final double[][] weights;

  BitLayout(Costs costs) {
    this.costs = costs;
    words = (costs.classCount + 63) / 64;
    members = new long[2 * costs.columnCount * words];
    liveMembers = new long[members.length];
    liveSides = new long[costs.classCount][(2 * costs.columnCount + 63) / 64];
    boolean weighted = Arrays.stream(costs.weights)
                           .flatMapToDouble(Arrays::stream)
                           .anyMatch(w -> w != 0 && w != 1);
    weights = weighted ? new double[costs.columnCount][costs.classCount] : null;
    for (int c = 0; c < costs.classCount; c++) {
      for (int cell = 0; cell < costs.sides[c].length; cell++) {
        int side = costs.sides[c][cell];
        members[side * words + (c >> 6)] |= 1L << c;
        if (costs.span(side, costs.weights[c][cell]) > 0) {
          liveMembers[side * words + (c >> 6)] |= 1L << c;
          liveSides[c][side >> 6] |= 1L << side;
        }
        if (weighted) {
          weights[side >> 1][c] = costs.weights[c][cell];
        }
      }
    }
  }

  @Override
  public Race newRace(double[] prices, double ceiling) {
    return new BitRace(prices, ceiling);
  }

  private final class BitRace extends Race {
    /** The set of the sides of the columns that have not been evaluated. */
    private final long[] open = new long[liveSides[0].length];

    private final long[] noSides = new long[open.length];
    private final RankSums rankSums;
    /** The sides that oppose the favourite in its open columns. */
    private final int[] opposing;
    /** What the last answer adds to each class, where cells have weights. */
    private final long[] amounts;

    BitRace(double[] prices, double ceiling) {
      super(BitLayout.this.costs, prices, ceiling);
      opposing = new int[costs.columnCount];
      amounts = new long[costs.classCount];
      rankSums = new RankSums(costs.classCount, members, opposing.length);
    }

    @Override
    void openAllColumns() {
      Arrays.fill(open, -1L);
    }

    @Override
    boolean hasOpenColumn(int c) {
      for (int word = 0; word < open.length; word++) {
        if ((liveSides[c][word] & open[word]) != 0) {
          return true;
        }
      }
      return false;
    }

    @Override
    long pending(int c) {
      return spansApartFrom(c, noSides);
    }

    @Override
    boolean cannotBeCaught() {
      int favourite = ranking.classAt(0);
      for (int place = 1; place < costs.classCount; place++) {
        long lead = lead(place);
        if (lead <= 0) {
          return false;
        }
        // On a side that they share, the two classes' costs rise and fall together.
        int rival = ranking.classAt(place);
        lead -= spansApartFrom(favourite, liveSides[rival]);
        if (lead <= 0 || weights != null && lead <= surplus(favourite, rival)) {
          return false;
        }
      }
      return true;
    }

    /** The sum of a class's spans on its open sides, but for those in a set. */
    private long spansApartFrom(int c, long[] excepted) {
      long negative = costs.span(0, 1), positive = costs.span(1, 1);
      long sum = 0;
      for (int word = 0; word < open.length; word++) {
        long sides = liveSides[c][word] & open[word] & ~excepted[word];
        if (weights == null) {
          sum += negative * Long.bitCount(sides & NEGATIVE_SIDES)
              + positive * Long.bitCount(sides & ~NEGATIVE_SIDES);
        } else {
          for (; sides != 0; sides &= sides - 1) {
            int side = 64 * word + Long.numberOfTrailingZeros(sides);
            sum += costs.span(side, weights[side >> 1][c]);
          }
        }
      }
      return sum;
    }

    /**
     * What the favourite's greater weights can add on the open sides that it shares with a rival.
     */
    private long surplus(int favourite, int rival) {
      long sum = 0;
      for (int word = 0; word < open.length; word++) {
        long sides = liveSides[favourite][word] & liveSides[rival][word] & open[word];
        for (; sides != 0; sides &= sides - 1) {
          int side = 64 * word + Long.numberOfTrailingZeros(sides);
          double[] weight = weights[side >> 1];
          if (weight[favourite] > weight[rival]) {
            long span = costs.span(side, weight[favourite]);
            sum += Math.min(span - costs.span(side, weight[rival]) + ROOM_FOR_ROUNDING, span);
          }
        }
      }
      return sum;
    }

    @Override
    void evaluateMostOpposed(int place) throws Exception {
      long[] own = liveSides[ranking.classAt(place)];
      int count = 0;
      for (int word = 0; word < open.length; word++) {
        for (long sides = own[word] & open[word]; sides != 0; sides &= sides - 1) {
          opposing[count++] = 64 * word + Long.numberOfTrailingZeros(sides) ^ 1;
        }
      }
      int column = rankSums.greatest(ranking, opposing, count) >> 1;
      open[column >> 5] &= ~(3L << 2 * column);
      charge(column, ask(column));
    }

    private void charge(int column, int answer) {
      if (weights == null) {
        // Under hard outputs one side pays nothing. Taking the dearer first saves a branch.
        long negative = excess(answer, 0, 1), positive = excess(answer, 1, 1);
        int dearer = 2 * column + (int) (negative - positive >>> 63);
        ranking.raiseAll(liveMembers, dearer * words, Math.max(negative, positive));
        ranking.raiseAll(liveMembers, (dearer ^ 1) * words, Math.min(negative, positive));
        return;
      }
      for (int c = 0; c < amounts.length; c++) {
        int isPositive = (int) (members[(2 * column + 1) * words + (c >> 6)] >>> c) & 1;
        amounts[c] = excess(answer, isPositive, weights[column][c]);
      }
      ranking.raiseEach(amounts);
    }
  }
}
