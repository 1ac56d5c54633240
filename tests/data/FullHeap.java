/** Runs out of memory, and keeps all of the heap but about a kilobyte. */
public final class FullHeap {
  public static Object[] chain;

  public static void fill() {
    try {
      while (true) {
        chain = new Object[] {chain};
      }
    } catch (OutOfMemoryError full) {
      for (int i = 0; i < 50; i++) {
        chain = (Object[]) chain[0];
      }
      throw full;
    }
  }
}
