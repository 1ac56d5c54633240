package wekaecoc.quick;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A binary code whose cells are, but for a sign on each class and each column, entries of a small
 * Hadamard matrix. BCH and exhaustive codes are. The ranks times the code, which give every side's
 * sum, are then one fast Walsh-Hadamard transform: 2,048 additions for 300 classes by 255 columns.
 */
final class HadamardCode {
  /** With more rows than this for each column of the code, counting bits is as fast. */
  private static final int MOST_ROWS_PER_COLUMN = 4;

  /** Up to here, a sum of ranks fits in 32 bits. */
  private static final int MOST_CLASSES = 65_000;

  private static final long UPPER_HALF = 1L << 32;

  /**
   * Half of the Hadamard matrix's rows. Each long holds two sums, for columns v and v + size, so
   * the highest bit of an index is dealt with as ranks go in and as sums come out.
   */
  private final int size;
  /** Each class's place among the longs, and what its rank is multiplied by. */
  private final int[] rowOf;
  private final long[] factorOfClass;
  /** Each side's place, and the factor that brings its signed sum into the upper half. */
  private final int[] columnOf;
  private final long[] factorOfSide;

  /**
   * Null for any other code. The entry in row u and column v of a Hadamard matrix is -1 to the
   * power of the dot product of their bits. So Gaussian elimination over bits finds u and v.
   */
  static HadamardCode of(Costs costs) {
    if (costs.classCount > MOST_CLASSES
        || Arrays.stream(costs.sides).anyMatch(own -> own.length < costs.columnCount)) {
      return null;
    }
    List<BitSet> basis = new ArrayList<>();
    int[] rowOf = new int[costs.classCount];
    for (int c = 0; c < costs.classCount; c++) {
      // The codeword, with signs turned so that the first class and the first column are all +1.
      int[] own = costs.sides[c], first = costs.sides[0];
      BitSet negative = new BitSet();
      for (int j = 0; j < costs.columnCount; j++) {
        negative.set(j, ((own[j] ^ own[0] ^ first[j] ^ first[0]) & 1) == 1);
      }
      for (int b = 0; b < basis.size(); b++) {
        if (negative.get(basis.get(b).nextSetBit(0))) {
          negative.xor(basis.get(b));
          rowOf[c] |= 1 << b;
        }
      }
      if (!negative.isEmpty()) {
        rowOf[c] |= 1 << basis.size();
        basis.add(negative);
      }
      if (1 << basis.size() > MOST_ROWS_PER_COLUMN * (costs.columnCount + 1)) {
        return null;
      }
    }
    return new HadamardCode(costs, basis, rowOf);
  }

  private HadamardCode(Costs costs, List<BitSet> basis, int[] rows) {
    size = 1 << Math.max(0, basis.size() - 1);
    int[] first = costs.sides[0];
    rowOf = new int[rows.length];
    factorOfClass = new long[rows.length];
    for (int c = 0; c < rows.length; c++) {
      int sign = costs.sides[c][0] == first[0] ? 1 : -1;
      rowOf[c] = rows[c] % size;
      factorOfClass[c] = sign * (rows[c] < size ? 1 + UPPER_HALF : 1 - UPPER_HALF);
    }
    columnOf = new int[2 * costs.columnCount];
    factorOfSide = new long[columnOf.length];
    for (int side = 0; side < columnOf.length; side++) {
      int column = 0;
      for (int b = 0; b < basis.size(); b++) {
        column |= basis.get(b).get(side >> 1) ? 1 << b : 0;
      }
      int sign = side == first[side >> 1] ? 1 : -1;
      columnOf[side] = column % size;
      factorOfSide[side] = sign * (column < size ? UPPER_HALF : 1);
    }
  }

  RankSums newRankSums() {
    return new Sums();
  }

  private final class Sums implements RankSums {
    private long[] values = new long[size];
    private long[] next = new long[size];

    @Override
    public int greatest(Ranking ranking, int[] sides, int count) {
      Arrays.fill(values, 0);
      for (int place = 0; place < rowOf.length; place++) {
        int c = ranking.classAt(place);
        values[rowOf[c]] += factorOfClass[c] * (rowOf.length - place);
      }
      transform();
      // A side's signed value is its sum less the other side's, and so rises with its sum.
      long best = Long.MIN_VALUE;
      int bestSide = 0;
      for (int s = 0; s < count; s++) {
        long lead = factorOfSide[sides[s]] * values[columnOf[sides[s]]] + UPPER_HALF / 2 >> 32;
        if (lead > best) {
          best = lead;
          bestSide = sides[s];
        }
      }
      return bestSide;
    }

    /** Multiplies the values by the Hadamard matrix, two bits of the index at a time. */
    private void transform() {
      for (int left = size; left > 1; left /= 4) {
        long[] from = values, to = next;
        if (left == 2) {
          for (int i = 0, half = size / 2; i < half; i++) {
            to[2 * i] = from[i] + from[i + half];
            to[2 * i + 1] = from[i] - from[i + half];
          }
        } else {
          for (int i = 0, quarter = size / 4; i < quarter; i++) {
            long a = from[i], b = from[i + quarter];
            long c = from[i + 2 * quarter], d = from[i + 3 * quarter];
            to[4 * i] = (a + b) + (c + d);
            to[4 * i + 1] = (a - b) + (c - d);
            to[4 * i + 2] = (a + b) - (c + d);
            to[4 * i + 3] = (a - b) - (c - d);
          }
        }
        values = to;
        next = from;
      }
    }
  }
}
