package wekaecoc.quick;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;
import wekaecoc.bridge.Job;

/** A block of rows, raced on several threads. The results are complete once the job has ended. */
public final class RaceBlock {
  /** Below this many outputs, waking other threads costs more than it saves. */
  private static final int OUTPUTS_PER_TASK = 8192;

  /** What {@link Race#run} gave for each row. */
  public final int[] classes;

  public final int[] evaluations;
  public final Job job;
  private final int[][] answersIfTied;

  /**
   * Starts to race so many rows. The prices and the ceiling are those of {@link Layout#newRace}.
   */
  public RaceBlock(Layout layout, double[] prices, double ceiling, IntFunction<Answers> answers,
      int rows, int columns, int threads) {
    classes = new int[rows];
    evaluations = new int[rows];
    answersIfTied = new int[rows][];
    int rowsPerTask = Math.max(1, OUTPUTS_PER_TASK / columns);
    int tasks = (rows + rowsPerTask - 1) / rowsPerTask;
    job = new Job(tasks, tasks > 1 ? threads : 0, task -> {
      Race race = layout.newRace(prices, ceiling);
      for (int row = task * rowsPerTask; row < Math.min(rows, (task + 1) * rowsPerTask); row++) {
        classes[row] = race.run(answers.apply(row));
        evaluations[row] = race.evaluations();
        answersIfTied[row] = classes[row] == Race.TIED ? race.everyAnswer() : null;
      }
      return null;
    });
  }

  /** Every column's answer for each row that is tied, end to end. */
  public int[] answersOfTiedRows() {
    return Arrays.stream(answersIfTied)
        .filter(Objects::nonNull)
        .flatMapToInt(Arrays::stream)
        .toArray();
  }
}
