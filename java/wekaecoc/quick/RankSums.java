package wekaecoc.quick;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Finds the side whose classes have the greatest sum of ranks. Ranks run from the number of classes
 * for the favourite down to 1. One per thread.
 *
 * <p>Each bit of the ranks makes a set of classes, a plane. A side's sum is then a count of bits
 * for each plane, which takes 64 classes at a time. The planes go five to a digit, the highest
 * first, and a side drops out as soon as the lower digits cannot save it.
 */
final class RankSums {
  private static final int DIGIT_BITS = 5;
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final int classCount;
  private final int words;
  /** For each side, the set of its classes. */
  private final long[] members;
  /** One digit of each class's rank. */
  private final byte[] digits;
  /** For each side that is still in the running, its sum over the digits so far. */
  private final int[] sums;

  RankSums(int classCount, long[] members, int mostSides) {
    this.classCount = classCount;
    this.members = members;
    words = (classCount + 63) / 64;
    digits = new byte[64 * words];
    sums = new int[mostSides];
  }

  /** The first of the sides with the greatest sum, among so many. It overwrites the list. */
  int greatest(Ranking ranking, int[] sides, int count) {
    Arrays.fill(sums, 0, count, 0);
    int bitsLeft = 32 - Integer.numberOfLeadingZeros(classCount);
    while (bitsLeft > 0) {
      int shift = Math.max(0, bitsLeft - DIGIT_BITS);
      int mask = (1 << bitsLeft) - 1;
      for (int place = 0; place < classCount; place++) {
        digits[ranking.classAt(place)] = (byte) ((classCount - place & mask) >> shift);
      }
      for (int word = 0; word < words; word++) {
        addDigit(word, shift, sides, count);
      }
      bitsLeft = shift;
      if (bitsLeft > 0) {
        count = dropHopeless(ranking, bitsLeft, sides, count);
      }
    }
    return sides[leader(count)];
  }

  private int leader(int count) {
    long best = 0;
    for (int s = 0; s < count; s++) {
      best = Math.max(best, (long) sums[s] << 32 | Integer.MAX_VALUE - s);
    }
    return Integer.MAX_VALUE - (int) best;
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
    for (int s = 0; s < count; s++) {
      long classes = members[sides[s] * words + word];
      int sum = Long.bitCount(classes & ones) + 2 * Long.bitCount(classes & twos)
          + 4 * Long.bitCount(classes & fours) + 8 * Long.bitCount(classes & eights)
          + 16 * Long.bitCount(classes & sixteens);
      sums[s] += sum << shift;
    }
  }

  /** The lowest bit of each of eight bytes, as one byte. The product moves them all to the top. */
  private static long lowestBits(long bytes) {
    return (bytes & 0x0101010101010101L) * 0x0102040810204080L >>> 56;
  }

  /** Keeps the sides that could reach the leader if all their ranks' lower bits were set. */
  private int dropHopeless(Ranking ranking, int bitsLeft, int[] sides, int count) {
    int leader = sides[leader(count)];
    int toReach = 0;
    for (int place = 0; place < classCount; place++) {
      int c = ranking.classAt(place);
      toReach += classCount - place & -((int) (members[leader * words + (c >> 6)] >>> c) & 1);
    }
    int kept = 0;
    for (int s = 0; s < count; s++) {
      int size = 0;
      for (int word = 0; word < words; word++) {
        size += Long.bitCount(members[sides[s] * words + word]);
      }
      sides[kept] = sides[s];
      sums[kept] = sums[s];
      kept += toReach - 1 - (sums[s] + size * ((1 << bitsLeft) - 1)) >>> 31;
    }
    return kept;
  }
}
