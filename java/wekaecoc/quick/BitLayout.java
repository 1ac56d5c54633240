package wekaecoc.quick;

import java.util.Arrays;
import java.util.stream.Stream;

/** Any code, as sets of bits: the classes on each side, and the sides of each class. */
final class BitLayout implements Layout {
  /** Two cells of one side may each be rounded the wrong way. Python's swing allows the same. */
  private static final int ROOM_FOR_ROUNDING = 4;

  /** Most of a row's way is its own, so it adds only the start of that to the paths. */
  private static final int NEW_NODES_PER_ROW = 4;

  private static final long NEGATIVE_SIDES = 0x5555555555555555L;

  private final Costs costs;
  /** The words in a set of classes. */
  private final int words;
  /** Words by sides: the set of each side's classes. */
  private final long[][] members;
  /** The number of each side's classes. */
  private final int[] sizes;
  /** Sides by words: the set of the classes whose cell there is live. */
  private final long[] liveMembers;
  /** For each class, the set of the sides of its live cells. */
  private final long[][] liveSides;
  /** Columns by classes: the weight of each cell. Null if all live cells weigh 1. */
  private final double[][] weights;
  /** Null unless the code is one. */
  private final HadamardCode hadamard;

  BitLayout(Costs costs) {
    this.costs = costs;
    hadamard = HadamardCode.of(costs);
    words = (costs.classCount + 63) / 64;
    sizes = new int[2 * costs.columnCount];
    members = new long[words][sizes.length];
    liveMembers = new long[sizes.length * words];
    liveSides = new long[costs.classCount][(2 * costs.columnCount + 63) / 64];
    boolean weighted = Arrays.stream(costs.weights)
                           .flatMapToDouble(Arrays::stream)
                           .anyMatch(w -> w != 0 && w != 1);
    weights = weighted ? new double[costs.columnCount][costs.classCount] : null;
    for (int c = 0; c < costs.classCount; c++) {
      for (int cell = 0; cell < costs.sides[c].length; cell++) {
        int side = costs.sides[c][cell];
        members[c >> 6][side] |= 1L << c;
        sizes[side]++;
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
  public Race[] newRaces(int count, double[] prices, double ceiling) {
    Paths paths = new Paths();
    RankSums rankSums = hadamard == null ? new CountedSums(costs.classCount, members, sizes)
                                         : hadamard.newRankSums();
    return Stream.generate(() -> new BitRace(prices, ceiling, paths, rankSums))
        .limit(count)
        .toArray(Race[] ::new);
  }

  private final class BitRace extends Race {
    /** The set of the sides of the columns that have not been evaluated. */
    private final long[] open = new long[liveSides[0].length];

    private final long[] noSides = new long[open.length];
    private final RankSums rankSums;
    /** The sides that oppose the favourite in its open columns. */
    private final int[] opposing;
    /** What some answers add to each class. */
    private final long[] amounts;

    private final Paths paths;
    private int node;
    private int newNodes;
    /** The columns and answers that the ranking lacks. It is not needed along a known path. */
    private final int[] owedColumns;
    private final int[] owedAnswers;
    private int owed;

    BitRace(double[] prices, double ceiling, Paths paths, RankSums rankSums) {
      super(BitLayout.this.costs, prices, ceiling);
      this.paths = paths;
      this.rankSums = rankSums;
      opposing = new int[costs.columnCount];
      amounts = new long[costs.classCount];
      owedColumns = new int[costs.columnCount];
      owedAnswers = new int[costs.columnCount];
    }

    @Override
    void openAllColumns() {
      Arrays.fill(open, -1L);
      node = costs.hard ? Paths.START : Paths.UNKNOWN;
      newNodes = 0;
      owed = 0;
    }

    @Override
    boolean choose() {
      int answer = owed == 0 ? 0 : owedAnswers[owed - 1] & 1;
      if (paths.son(node, answer) != Paths.UNKNOWN) {
        node = paths.son(node, answer);
        column = paths.column(node);
        return true;
      }
      payWhatIsOwed();
      boolean running = super.choose();
      node = running && newNodes++ < NEW_NODES_PER_ROW ? paths.add(node, answer, column)
                                                       : Paths.UNKNOWN;
      return running;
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
    int mostOpposed(int place) {
      long[] own = liveSides[ranking.classAt(place)];
      int count = 0;
      for (int word = 0; word < open.length; word++) {
        for (long sides = own[word] & open[word]; sides != 0; sides &= sides - 1) {
          opposing[count++] = 64 * word + Long.numberOfTrailingZeros(sides) ^ 1;
        }
      }
      return rankSums.greatest(ranking, opposing, count) >> 1;
    }

    @Override
    void charge(int column, int answer) {
      open[column >> 5] &= ~(3L << 2 * column);
      owedColumns[owed] = column;
      owedAnswers[owed++] = answer;
    }

    private void payWhatIsOwed() {
      if (owed == 1 && weights == null) {
        // Under hard outputs one side pays nothing. Taking the dearer first saves a branch.
        long negative = excess(owedAnswers[0], 0, 1), positive = excess(owedAnswers[0], 1, 1);
        int sign = (int) (negative - positive >>> 63);
        int dearer = 2 * owedColumns[0] + sign;
        long more = negative + sign * (positive - negative);
        ranking.raiseAll(liveMembers, dearer * words, more);
        ranking.raiseAll(liveMembers, (dearer ^ 1) * words, negative + positive - more);
      } else if (owed > 0) {
        Arrays.fill(amounts, 0);
        for (int i = 0; i < owed; i++) {
          addToAmounts(2 * owedColumns[i], owedAnswers[i]);
          addToAmounts(2 * owedColumns[i] + 1, owedAnswers[i]);
        }
        ranking.raiseEach(amounts);
      }
      owed = 0;
    }

    private void addToAmounts(int side, int answer) {
      long unweighted = excess(answer, side, 1);
      for (int word = 0; word < words && (weights != null || unweighted > 0); word++) {
        for (long set = liveMembers[side * words + word]; set != 0; set &= set - 1) {
          int c = 64 * word + Long.numberOfTrailingZeros(set);
          amounts[c] += weights == null ? unweighted : excess(answer, side, weights[side >> 1][c]);
        }
      }
    }
  }
}
