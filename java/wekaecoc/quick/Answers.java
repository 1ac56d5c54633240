package wekaecoc.quick;

import java.util.function.Supplier;

/**
 * The dichotomizers, facing a block of rows. An answer is known by a number, under which a race
 * looks up what it costs. So a race knows neither the learner nor the decoder. One per thread.
 */
public interface Answers {
  /** The most questions in one call. */
  int AT_ONCE = 4;

  /** For each q below count, writes the answer of columns[q] for rows[q]. */
  void ask(int[] rows, int[] columns, int count, int[] answers);

  /** From a table of rows by columns. */
  static Supplier<Answers> stored(int[] table, int columnCount) {
    return () -> (rows, columns, count, answers) -> {
      for (int q = 0; q < count; q++) {
        answers[q] = table[rows[q] * columnCount + columns[q]];
      }
    };
  }
}
