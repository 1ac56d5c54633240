package wekaecoc.quick;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Sums of ranks for any code, by counting bits.
 *
 * <p>Each bit of the ranks makes a set of classes. A side's sum is then a count of bits for each
 * set, which takes 64 classes at a time. The bits go five to a digit, the highest first, and a side
 * drops out as soon as the lower digits cannot save it.
 */
final class CountedSums implements RankSums {
  private static final int DIGIT_BITS = 5;
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final int classCount;
  private final int rankBits;
  /** Words by sides: the set of each side's classes. */
  private final long[][] members;
  /** The number of each side's classes. */
  private final int[] sizes;
  /** By a number of low bits, and then by m: the least that those bits of m ranks can sum to. */
  private final long[][] leastSums;

  /** One digit of each class's rank. */
  private final byte[] digits;
  /** For each side that is still in the running, its sum over the digits so far. */
  private final long[] sums;

  CountedSums(int classCount, long[][] members, int[] sizes) {
    this.classCount = classCount;
    this.members = members;
    this.sizes = sizes;
    rankBits = 32 - Integer.numberOfLeadingZeros(classCount);
    leastSums = new long[rankBits][];
    for (int bits = rankBits - DIGIT_BITS; bits > 0; bits -= DIGIT_BITS) {
      int mask = (1 << bits) - 1;
      int[] low = IntStream.rangeClosed(1, classCount).map(rank -> rank & mask).sorted().toArray();
      leastSums[bits] = new long[classCount + 1];
      for (int m = 0; m < classCount; m++) {
        leastSums[bits][m + 1] = leastSums[bits][m] + low[m];
      }
    }
    digits = new byte[64 * members.length];
    sums = new long[sizes.length / 2];
  }

  @Override
  public int greatest(Ranking ranking, int[] sides, int count) {
    Arrays.fill(sums, 0, count, 0);
    for (int bitsLeft = rankBits; bitsLeft > 0 && count > 1;) {
      int mask = (1 << bitsLeft) - 1;
      bitsLeft = Math.max(0, bitsLeft - DIGIT_BITS);
      for (int place = 0; place < classCount; place++) {
        digits[ranking.classAt(place)] = (byte) ((classCount - place & mask) >> bitsLeft);
      }
      for (int word = 0; word < members.length; word++) {
        addDigit(word, bitsLeft, sides, count);
      }
      if (bitsLeft > 0) {
        count = dropHopeless(leastSums[bitsLeft], sides, count);
      }
    }
    long best = 0;
    for (int s = 0; s < count; s++) {
      best = Math.max(best, sums[s] << 24 | 0xFFFFFF - s);
    }
    return sides[~(int) best & 0xFFFFFF];
  }

  /** Adds the digits of the 64 classes of one word to the sum of each side. */
  private void addDigit(int word, int shift, int[] sides, int count) {
    long ones = 0, twos = 0, fours = 0, eights = 0, sixteens = 0;
    for (int c = 64 * word; c < Math.min(64 * word + 64, classCount); c += 8) {
      long eight = (long) EIGHT_BYTES.get(digits, c);
      ones |= lowestBits(eight) << c;
      twos |= lowestBits(eight >>> 1) << c;
      fours |= lowestBits(eight >>> 2) << c;
      eights |= lowestBits(eight >>> 3) << c;
      sixteens |= lowestBits(eight >>> 4) << c;
    }
    long[] onSide = members[word];
    for (int s = 0; s < count; s++) {
      long classes = onSide[sides[s]];
      long sum = Long.bitCount(classes & sixteens);
      sum = 2 * sum + Long.bitCount(classes & eights);
      sum = 2 * sum + Long.bitCount(classes & fours);
      sum = 2 * sum + Long.bitCount(classes & twos);
      sum = 2 * sum + Long.bitCount(classes & ones);
      sums[s] += sum << shift;
    }
  }

  /** The lowest bit of each of eight bytes, as one byte. The product moves them all to the top. */
  private static long lowestBits(long bytes) {
    return (bytes & 0x0101010101010101L) * 0x0102040810204080L >>> 56;
  }

  /** Keeps the sides that, at their best, could reach every other at its worst. */
  private int dropHopeless(long[] leastSum, int[] sides, int count) {
    long toReach = 0;
    for (int s = 0; s < count; s++) {
      toReach = Math.max(toReach, sums[s] + leastSum[sizes[sides[s]]]);
    }
    int kept = 0;
    for (int s = 0; s < count; s++) {
      long atBest = sums[s] + leastSum[classCount] - leastSum[classCount - sizes[sides[s]]];
      sides[kept] = sides[s];
      sums[kept] = sums[s];
      kept += (int) (toReach - 1 - atBest >>> 63);
    }
    return kept;
  }
}
