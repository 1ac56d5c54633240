package wekaecoc.bridge;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * Stands before Java's output streams, and passes on each line that a learner prints only the first
 * time. A learner is made and trained for every column of every fold, and says the same each time.
 * What other code in this JVM prints is left alone.
 */
public final class Chatter extends OutputStream {
  private static final int MOST_LINES = 10_000;

  /** A thread's unfinished line on each stream. Null unless it, or its maker, runs a learner. */
  private static final ThreadLocal<Map<Chatter, ByteArrayOutputStream>> UNFINISHED =
      new InheritableThreadLocal<>() {
        @Override
        protected Map<Chatter, ByteArrayOutputStream> childValue(
            Map<Chatter, ByteArrayOutputStream> parents) {
          return parents == null ? null : new HashMap<>();
        }
      };

  private final PrintStream target;
  private final Map<ByteBuffer, Boolean> said = new LinkedHashMap<>(16, 0.75f, true);

  private Chatter(PrintStream target) {
    this.target = target;
  }

  public static void install() {
    System.setOut(new PrintStream(new Chatter(System.out), true));
    System.setErr(new PrintStream(new Chatter(System.err), true));
  }

  /** Does a learner's work, and ends any line that it leaves unfinished. */
  static <T> T during(Callable<T> work) throws Exception {
    Map<Chatter, ByteArrayOutputStream> outer = UNFINISHED.get();
    Map<Chatter, ByteArrayOutputStream> lines = new HashMap<>();
    UNFINISHED.set(lines);
    try {
      return work.call();
    } finally {
      for (Chatter stream : lines.keySet().toArray(new Chatter[0])) {
        stream.write('\n');
      }
      UNFINISHED.set(outer);
    }
  }

  @Override
  public void write(int octet) {
    write(new byte[] {(byte) octet}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int count) {
    Map<Chatter, ByteArrayOutputStream> lines = UNFINISHED.get();
    if (lines == null) {
      target.write(bytes, from, count);
      return;
    }
    for (int i = from; i < from + count; i++) {
      lines.computeIfAbsent(this, stream -> new ByteArrayOutputStream()).write(bytes[i]);
      if (bytes[i] == '\n') {
        sayOnce(lines.remove(this).toByteArray());
      }
    }
  }

  private synchronized void sayOnce(byte[] line) {
    if (said.put(ByteBuffer.wrap(line), true) == null) {
      target.write(line, 0, line.length);
    }
    if (said.size() > MOST_LINES) {
      said.remove(said.keySet().iterator().next()); // The one that was repeated least recently.
    }
  }

  @Override
  public void flush() throws IOException {
    target.flush();
  }
}
