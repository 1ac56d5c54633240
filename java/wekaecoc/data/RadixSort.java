package wekaecoc.data;

import java.util.Arrays;

/** Orders doubles a byte at a time, which is several times as quick as comparing them. */
final class RadixSort {
  private RadixSort() {}

  /** The indices of the values in rising order, with NaN last. */
  static int[] order(double[] values) {
    long[] keys = new long[values.length];
    long differing = 0;
    for (int i = 0; i < keys.length; i++) {
      // Unsigned, these rise with the values: a negative's bits all flip, and a positive's sign.
      long bits = Double.doubleToLongBits(values[i]);
      keys[i] = bits ^ (bits >> 63 | Long.MIN_VALUE);
      differing |= keys[i] ^ keys[0];
    }
    int[] order = new int[keys.length];
    Arrays.setAll(order, i -> i);
    int[] spare = new int[keys.length];
    for (int shift = 0; shift < 64; shift += 8) {
      if ((differing >>> shift & 255) != 0) {
        orderByByte(keys, shift, order, spare);
        int[] sorted = spare;
        spare = order;
        order = sorted;
      }
    }
    return order;
  }

  /** Indices whose byte is equal keep their order. */
  private static void orderByByte(long[] keys, int shift, int[] from, int[] to) {
    int[] next = new int[257];
    for (long key : keys) {
      next[1 + (int) (key >>> shift & 255)]++;
    }
    for (int digit = 1; digit < 256; digit++) {
      next[digit] += next[digit - 1];
    }
    for (int i : from) {
      to[next[(int) (keys[i] >>> shift & 255)]++] = i;
    }
  }
}
