package wekaecoc;

import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import weka.core.Instances;

/** Trained dichotomizers that answer batches of (row, member) questions. */
public final class Ensemble {
  /** Below this much work, handing a batch to other threads costs more than it saves. */
  private static final double INLINE_NANOSECONDS = 300_000;

  private static final double[] NOTHING = {};

  final Dichotomizer[] members;
  private final LongAdder calls = new LongAdder();
  private final LongAdder nanoseconds = new LongAdder();

  public Ensemble(int size) {
    members = new Dichotomizer[size];
  }

  public int size() {
    return members.length;
  }

  /** How many times any member has been asked about a row. */
  public long calls() {
    return calls.sum();
  }

  /** A member as WEKA prints it. */
  public String describe(int member) {
    Object model = members[member].model;
    return model == null ? "No training rows: the answer is always 0.5." : model.toString();
  }

  /** Starts asking member asked[q] about row rows[q], for every q. */
  public Batch batch(Instances data, int[] rows, int[] asked, int threads) {
    return new Batch(data, rows, asked, threads);
  }

  /** Questions in progress. Each member's go to one thread. */
  public final class Batch {
    /** Two probabilities per question, complete once the job has ended. */
    public final double[] answers;
    /** The member that each of the job's tasks asks. */
    public final int[] busy;
    public final Job job;

    private Batch(Instances data, int[] rows, int[] asked, int threads) {
      answers = new double[2 * rows.length];
      // Chains each member's questions, in order: first[m], then after[q]. Zero ends a chain.
      int[] first = new int[members.length];
      int[] after = new int[rows.length];
      for (int q = rows.length - 1; q >= 0; q--) {
        after[q] = first[asked[q]];
        first[asked[q]] = q + 1;
      }
      busy = IntStream.range(0, members.length).filter(m -> first[m] > 0).toArray();
      boolean small = (double) nanoseconds.sum() * rows.length < INLINE_NANOSECONDS * calls.sum();
      job = new Job(busy.length, small ? 0 : threads, task -> {
        long start = System.nanoTime();
        Dichotomizer member = members[busy[task]];
        Instances header = member.headerFor(data);
        int count = 0;
        for (int q = first[busy[task]] - 1; q >= 0; q = after[q] - 1) {
          System.arraycopy(
              member.distribution(data.instance(rows[q]), header), 0, answers, 2 * q, 2);
          count++;
        }
        calls.add(count);
        nanoseconds.add(System.nanoTime() - start);
        return NOTHING;
      });
    }
  }
}
