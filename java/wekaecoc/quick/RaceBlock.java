package wekaecoc.quick;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import wekaecoc.bridge.Job;

/**
 * A block of rows, raced on several threads. The results are complete once the job has ended.
 *
 * <p>A row cannot go on until its answer has come from memory. So each thread runs a few rows in
 * lanes side by side, and asks for all their answers together.
 */
public final class RaceBlock {
  /** Below this many outputs, waking another thread costs more than it saves. */
  private static final int OUTPUTS_PER_THREAD = 8192;

  /** Each row's {@link Race#result}. */
  public final int[] classes;

  public final int[] evaluations;
  public final Job job;
  private final int[][] answersIfTied;
  private final AtomicInteger nextRow = new AtomicInteger();

  /**
   * Starts to race so many rows. The prices and the ceiling are those of {@link Layout#newRaces}.
   */
  public RaceBlock(Layout layout, double[] prices, double ceiling, Supplier<Answers> answers,
      int rows, int columns, int threads) {
    classes = new int[rows];
    evaluations = new int[rows];
    answersIfTied = new int[rows][];
    long worthWaking = Math.min(rows, (long) rows * columns / OUTPUTS_PER_THREAD);
    int workers = worthWaking < 2 ? 0 : (int) Math.min(threads, worthWaking);
    int tasks = Math.max(1, workers);
    job = new Job(tasks, workers, task -> {
      int lanes = Math.min(Answers.AT_ONCE, (rows + tasks - 1) / tasks);
      work(layout.newRaces(lanes, prices, ceiling), answers.get());
      return null;
    });
  }

  private void work(Race[] races, Answers source) {
    int[] rows = new int[races.length];
    int[] columns = new int[races.length];
    int[] answers = new int[races.length];
    int busy = 0;
    while (busy < races.length && (rows[busy] = startNextRow(races[busy])) >= 0) {
      busy++;
    }
    while (busy > 0) {
      for (int lane = 0; lane < busy; lane++) {
        columns[lane] = races[lane].column();
      }
      source.ask(rows, columns, busy, answers);
      for (int lane = busy - 1; lane >= 0; lane--) {
        if (!races[lane].advance(answers[lane])) {
          keep(races[lane], rows[lane]);
          if ((rows[lane] = startNextRow(races[lane])) < 0) { // The last lane takes its place.
            races[lane] = races[--busy];
            rows[lane] = rows[busy];
          }
        }
      }
    }
  }

  /** The next row that needs a column, or -1 if none is left. */
  private int startNextRow(Race race) {
    for (int row; (row = nextRow.getAndIncrement()) < classes.length; keep(race, row)) {
      if (race.start()) {
        return row;
      }
    }
    return -1;
  }

  private void keep(Race race, int row) {
    classes[row] = race.result();
    evaluations[row] = race.evaluations();
    answersIfTied[row] = race.result() == Race.TIED ? race.everyAnswer() : null;
  }

  /** Every column's answer for each row that is tied, end to end. */
  public int[] answersOfTiedRows() {
    return Arrays.stream(answersIfTied)
        .filter(Objects::nonNull)
        .flatMapToInt(Arrays::stream)
        .toArray();
  }
}
