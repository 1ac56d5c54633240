package wekaecoc.ensemble;

import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import weka.classifiers.lazy.IBk;
import weka.core.Instance;
import weka.core.Instances;
import wekaecoc.bridge.Job;

/** An ensemble facing one list of test rows. It answers batches of (row, member) questions. */
public final class Predictor {
  /** Below this much work, handing a batch to other threads costs more than it saves. */
  private static final double INLINE_NANOSECONDS = 300_000;

  private static final double[] NOTHING = {};

  private final Ensemble ensemble;
  private final PredictionState state;
  private final SharedGenerator generator;
  private final Instances data;
  private final int[] test;
  private final int threads;
  private final Dichotomizer[] ready;
  private final UnknownLearner unknown;
  private final LongAdder nanoseconds = new LongAdder();
  private long asked;

  public Predictor(Ensemble ensemble, ClassifierFactory learner, Instances data, int[] test,
      int threads) throws Exception {
    this.ensemble = ensemble;
    state = learner.state();
    // A lazy learner, such as LWL, trains as it predicts.
    generator = state == PredictionState.NONE ? SharedGenerator.NONE : learner.generator();
    this.data = data;
    this.test = test;
    this.threads = threads;
    ready = new Dichotomizer[ensemble.size()];
    unknown = state == PredictionState.UNKNOWN ? new UnknownLearner(ensemble, data, test) : null;
  }

  /** Starts asking members[q] about the test row in place rows[q], for every q. */
  public Batch ask(int[] rows, int[] members) {
    return new Batch(rows, members);
  }

  private Instance row(int place) {
    return data.instance(test[place]);
  }

  private Dichotomizer member(int m) throws Exception {
    if (ready[m] == null) {
      Dichotomizer trained = ensemble.members[m];
      ready[m] = (state == PredictionState.OPAQUE ? trained.copy() : trained).facing(data);
    }
    return ready[m];
  }

  /** Questions in progress. Each member's go to one thread, in the order asked. */
  public final class Batch {
    /** Two probabilities per question, complete once the job has ended. */
    public final double[] answers;
    /** The member that each of the job's tasks asks. */
    public final int[] busy;

    public final Job job;
    private final int[] rows;
    /** Chains of questions, counted from 1: a member's first, and the one after each. */
    private final int[] first;

    private final int[] after;

    private Batch(int[] rows, int[] members) {
      this.rows = rows;
      answers = new double[2 * rows.length];
      first = new int[ready.length];
      after = new int[rows.length];
      for (int q = rows.length - 1; q >= 0; q--) {
        after[q] = first[members[q]];
        first[members[q]] = q + 1;
      }
      busy = IntStream.range(0, ready.length).filter(m -> first[m] > 0).toArray();
      boolean small = (double) nanoseconds.sum() * rows.length < INLINE_NANOSECONDS * asked;
      asked += rows.length;
      job = new Job(busy.length, small ? 0 : threads, task -> generator.inTurn(() -> {
        long start = System.nanoTime();
        double[][] stored = unknown == null ? null : unknown.storedAnswers(busy[task]);
        if (stored != null) {
          for (int q = first[busy[task]] - 1; q >= 0; q = after[q] - 1) {
            System.arraycopy(stored[rows[q]], 0, answers, 2 * q, 2);
          }
        } else {
          synchronized (ensemble.members[busy[task]]) {
            answer(member(busy[task]), first[busy[task]]);
          }
        }
        nanoseconds.add(System.nanoTime() - start);
        return NOTHING;
      }));
    }

    private void answer(Dichotomizer member, int firstQuestion) throws Exception {
      boolean replayed = state == PredictionState.RANGES && member.isLearned();
      int count = 0;
      try (RangeReplay replay = replayed
              ? new RangeReplay((IBk) member.model, at -> member.masked(row(at)))
              : null) {
        for (int q = firstQuestion - 1; q >= 0; q = after[q] - 1, count++) {
          if (replayed) {
            replay.upTo(rows[q]);
          }
          System.arraycopy(member.distribution(row(rows[q])), 0, answers, 2 * q, 2);
        }
      }
      ensemble.calls.add(count);
    }
  }
}
