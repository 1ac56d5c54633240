package wekaecoc.quick;

import java.util.function.IntFunction;

/**
 * The dichotomizers, facing one row. An answer is known by a number, under which the race looks up
 * what it costs. So the race knows neither the learner nor the decoder.
 */
public interface Answers {
  /** Evaluates a column, and gives the number of its answer. */
  int ask(int column) throws Exception;

  /** For each row, its answers in a table of rows by columns. */
  static IntFunction<Answers> stored(int[] table, int columns) {
    return row -> column -> table[row * columns + column];
  }
}
