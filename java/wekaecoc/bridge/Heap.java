package wekaecoc.bridge;

/**
 * Keeps the heap from filling to the last byte. JPype needs room to pass an OutOfMemoryError to
 * Python, and without any it tries again for ever.
 */
public final class Heap {
  private static final Runtime RUNTIME = Runtime.getRuntime();

  /** More than a survivor space, whose objects a full collection must find room for elsewhere. */
  private static final int ROOM = (int) Math.min(RUNTIME.maxMemory() / 10, 72 << 20);

  private static volatile byte[] probe; // A field, so that the compiler cannot drop the array.

  private Heap() {}

  /** Runs out of memory now, if little is left. For work that keeps more at every step. */
  public static void requireRoom() {
    long used = RUNTIME.totalMemory() - RUNTIME.freeMemory();
    if (RUNTIME.maxMemory() - used < 2L * ROOM) { // Some is garbage; only the collector knows.
      probe = new byte[ROOM];
      probe = null;
    }
  }
}
