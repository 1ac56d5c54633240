package wekaecoc.ensemble;

import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import weka.core.Instance;
import weka.core.Instances;
import wekaecoc.bridge.Job;
import wekaecoc.j48.flat.FlatTree;
import wekaecoc.j48.flat.Forest;
import wekaecoc.j48.flat.ForestAnswers;
import wekaecoc.j48.flat.RowBlock;
import wekaecoc.quick.Answers;

/**
 * An ensemble of J48 trees facing one list of test rows. Flat trees keep no state, cannot fail and
 * take well under a microsecond, so each batch is answered within one call, and is shared out among
 * the threads by rows.
 */
public final class TreePredictor {
  /** Below this many questions, waking other threads costs more than it saves. */
  private static final int QUESTIONS_PER_TASK = 8192;

  /** The more rows go down a tree together the better, while their values fit in the cache. */
  private static final int MOST_ROWS_PER_TASK = 2048;

  private final Ensemble ensemble;
  /** The member that answers each column of the code, and its tree. */
  private final int[] members;

  private final FlatTree[] trees;

  private final Instances data;
  private final int[] test;
  private final int threads;

  /** Column c is answered by the ensemble's member members[c]. All must be trees. */
  public TreePredictor(Ensemble ensemble, int[] members, Instances data, int[] test, int threads) {
    this.ensemble = ensemble;
    this.members = members;
    this.data = data;
    this.test = test;
    this.threads = threads;
    trees = new FlatTree[members.length];
    Arrays.setAll(trees, column -> ensemble.members[members[column]].tree);
  }

  /** For every q, the two probabilities of columns[q] for the test row in place rows[q]. */
  public double[] ask(int[] rows, int[] columns) throws Throwable {
    double[] answers = new double[Math.multiplyExact(2, rows.length)];
    run(rows.length, parts(rows.length, QUESTIONS_PER_TASK), task -> {
      int end = Math.min(rows.length, (task + 1) * QUESTIONS_PER_TASK);
      for (int q = task * QUESTIONS_PER_TASK; q < end; q++) {
        trees[columns[q]].answer(row(rows[q]), answers, 2 * q);
      }
      return null;
    });
    return answers;
  }

  /** The answers of the code's first columns for the test rows in these places, row by row. */
  public double[] askAll(int[] rows, int columns) throws Throwable {
    double[] answers = new double[Math.multiplyExact(2 * columns, rows.length)];
    FlatTree[] asked = Arrays.copyOf(trees, columns);
    inBlocks(rows, columns, (block, first) -> block.answer(asked, answers, 2 * first * columns));
    return answers;
  }

  /**
   * Members by rows: the leaf that each of these test rows reaches, among all the members' nodes
   * end to end. No row may lack a value.
   */
  public int[] leaves(int[] rows) throws Throwable {
    int[] leaves = new int[Math.multiplyExact(ensemble.size(), rows.length)];
    inBlocks(rows, members.length, (block, first) -> {
      for (int member = 0, nodes = 0; member < ensemble.size(); member++) {
        FlatTree tree = ensemble.members[member].tree;
        block.leaves(tree, nodes, leaves, member * rows.length + first);
        nodes += tree.size();
      }
    });
    return leaves;
  }

  /** Shares the rows out among the threads. The work gets each block and its first row's index. */
  private void inBlocks(int[] rows, int columns, ObjIntConsumer<RowBlock> work) throws Throwable {
    int rowsPerTask = Math.max(1, Math.min(MOST_ROWS_PER_TASK, parts(rows.length, threads)));
    run(rows.length * columns, parts(rows.length, rowsPerTask), task -> {
      int first = task * rowsPerTask;
      Instance[] some = new Instance[Math.min(rowsPerTask, rows.length - first)];
      Arrays.setAll(some, r -> row(rows[first + r]));
      work.accept(new RowBlock(some), first);
      return null;
    });
  }

  /**
   * For a race of the test rows in these places. If hard, an answer is a {@link Forest#hardAnswer}.
   * Otherwise it is a place among the {@link #leafAnswers}, and no row may lack a value.
   */
  public Supplier<Answers> answers(int[] places, boolean hard) {
    Forest forest = ensemble.forest();
    return () -> new ForestAnswers(forest, members, number -> row(places[number]), hard);
  }

  /** All that a tree can answer for a complete row, with two probabilities for each. */
  public double[] leafAnswers() {
    return ensemble.forest().leafAnswers;
  }

  /** For the test rows in these places, 1 if a value is missing, the class apart, and else 0. */
  public int[] haveMissingValues(int[] rows) {
    return Arrays.stream(rows).map(place -> lacksValue(row(place)) ? 1 : 0).toArray();
  }

  /** Unlike Instance.hasMissingValue, it reads only the values that a sparse row holds. */
  private static boolean lacksValue(Instance row) {
    for (int at = 0; at < row.numValues(); at++) {
      if (row.isMissingSparse(at) && row.index(at) != row.classIndex()) {
        return true;
      }
    }
    return false;
  }

  /** Adds what a race has asked to the ensemble's calls. */
  public void count(long calls) {
    ensemble.calls.add(calls);
  }

  private Instance row(int place) {
    return data.instance(test[place]);
  }

  /** How many parts of at most this size a count makes. */
  private static int parts(int count, int size) {
    return (count + size - 1) / size;
  }

  private void run(int questions, int tasks, Job.Task task) throws Throwable {
    if (questions <= QUESTIONS_PER_TASK) {
      for (int i = 0; i < tasks; i++) {
        task.run(i);
      }
    } else {
      new Job(tasks, threads, task).finish();
    }
    ensemble.calls.add(questions);
  }
}
