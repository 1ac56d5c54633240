package wekaecoc.quick;

import java.util.Arrays;

/**
 * The classes in order of their totals, least first, and among equals the highest class first.
 *
 * <p>Each is one key: its total, above some bits that count the classes from the last. The keys
 * stay sorted as totals rise. Their comparisons are done in arithmetic, since the processor could
 * not foresee the branches. The caller sees to it that a key takes at most 61 bits and a sign.
 */
final class Ranking {
  private static final long BEYOND_ALL = (1L << 62) - 1;

  private final int count;
  private final int classBits;
  private final int classMask;
  private final long[] atStart;
  private final long[] keys;
  /** The two lists of a merge. Each starts at 1, and has a sentinel at either end. */
  private final long[] raised;
  private final long[] others;

  Ranking(long[] totals) {
    count = totals.length;
    classBits = 32 - Integer.numberOfLeadingZeros(count - 1);
    classMask = (1 << classBits) - 1;
    atStart = new long[count];
    Arrays.setAll(atStart, c -> totals[c] << classBits | classMask - c);
    Arrays.sort(atStart);
    keys = new long[count];
    raised = new long[count + 2];
    others = new long[count + 2];
    raised[0] = others[0] = -BEYOND_ALL;
  }

  void reset() {
    System.arraycopy(atStart, 0, keys, 0, count);
  }

  int classAt(int place) {
    return ~(int) keys[place] & classMask;
  }

  long totalAt(int place) {
    return keys[place] >> classBits;
  }

  /** Among the classes that are at most this far behind the first. */
  int placeOfLowestClassWithin(long distance) {
    int lowest = 0;
    for (int place = 1; place < count && totalAt(place) - totalAt(0) <= distance; place++) {
      lowest = classAt(place) < classAt(lowest) ? place : lowest;
    }
    return lowest;
  }

  /** Adds to one class's total. The classes ahead of it keep their places. */
  void raise(int place, long amount) {
    if (amount == 0) {
      return;
    }
    long key = keys[place] + (amount << classBits);
    int lastAhead = place;
    for (int left = count - place; left > 1; left -= left >> 1) {
      lastAhead += left >> 1 & -isLess(keys[lastAhead + (left >> 1)], key);
    }
    System.arraycopy(keys, place + 1, keys, place, lastAhead - place);
    keys[lastAhead] = key;
  }

  /** Adds one amount to the totals of a set of classes, whose bits start at sets[at]. */
  void raiseAll(long[] sets, int at, long amount) {
    if (amount == 0) {
      return;
    }
    // The set keeps its order, and so do the others: part them, and merge the two lists.
    long step = amount << classBits;
    int raisedEnd = 1;
    for (int place = 0; place < count; place++) {
      long key = keys[place];
      int c = ~(int) key & classMask;
      raised[raisedEnd] = key + step;
      others[place + 2 - raisedEnd] = key;
      raisedEnd += (int) (sets[at + (c >> 6)] >>> c) & 1;
    }
    int othersEnd = count + 2 - raisedEnd;
    raised[raisedEnd] = others[othersEnd] = BEYOND_ALL;
    // Each step of a merge waits for the last, so it goes from both ends at once.
    for (int front = 0, back = count - 1, r = 1, s = raisedEnd - 1; front <= back;
        front++, back--) {
      long a = raised[r], b = others[front + 2 - r];
      int takeRaised = isLess(a, b);
      keys[front] = b + (a - b & -takeRaised);
      r += takeRaised;

      a = raised[s];
      b = others[back + 1 - s];
      takeRaised = isLess(b, a);
      keys[back] = b + (a - b & -takeRaised);
      s -= takeRaised;
    }
  }

  /** Adds an amount of its own to each class's total. */
  void raiseEach(long[] amounts) {
    for (int place = count - 1; place >= 0; place--) {
      raise(place, amounts[classAt(place)]);
    }
  }

  /** 1 or 0. */
  private static int isLess(long a, long b) {
    return (int) (a - b >>> 63);
  }
}
