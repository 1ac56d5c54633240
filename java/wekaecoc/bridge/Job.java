package wekaecoc.bridge;

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Numbered tasks on background threads. Python polls a job in short calls, so it can show
 * progress, store results as they come, and answer Ctrl-C.
 */
public final class Job {
  /** One piece of work, with numbers for a result. */
  public interface Task {
    double[] run(int index) throws Exception;
  }

  /** WEKA grows and serializes trees by recursion, and trees can be very deep. */
  private static final long STACK_BYTES = 256L << 20;

  private static final ExecutorService POOL = Executors.newCachedThreadPool(work -> {
    Thread thread = new Thread(null, work, "wekaecoc", STACK_BYTES);
    thread.setDaemon(true);
    SilentOnFullHeap.mark(
        thread); // A job keeps its tasks' failures, so only an idle thread can die.
    return thread;
  });

  private final Task task;
  private final double[][] results;
  private final AtomicInteger next = new AtomicInteger();
  private final Queue<Integer> finished = new ConcurrentLinkedQueue<>();
  private final CountDownLatch running;
  private final long began = System.nanoTime();
  private volatile long lastActive = began;
  private Throwable failure;
  private int failedTask = Integer.MAX_VALUE;

  /** Starts the tasks. With no threads, they run here and now. */
  public Job(int tasks, int threads, Task task) {
    this.task = task;
    results = new double[tasks][];
    int workers = Math.min(tasks, threads);
    running = new CountDownLatch(workers);
    for (int i = 0; i < workers; i++) {
      POOL.execute(this::work);
    }
    if (workers == 0) {
      work();
    }
  }

  private void work() {
    int index = 0;
    try {
      while ((index = next.getAndIncrement()) < results.length) {
        int current = index;
        results[index] = Chatter.during(() -> task.run(current));
        finished.add(index);
      }
    } catch (Throwable thrown) {
      fail(index, thrown);
    } finally {
      lastActive = System.nanoTime();
      running.countDown();
    }
  }

  /** Keeps the earliest task's failure, so the report is the same on any number of threads. */
  private synchronized void fail(int index, Throwable thrown) {
    cancel();
    if (index < failedTask) {
      failedTask = index;
      failure = thrown;
    }
  }

  /** Starts no further task. */
  public void cancel() {
    next.set(results.length);
  }

  /** Waits a while, and tells whether the job has ended. */
  public boolean ended(int milliseconds) throws InterruptedException {
    return running.await(milliseconds, TimeUnit.MILLISECONDS);
  }

  /** Waits until the job has ended, and throws its failure if it has one. */
  public void finish() throws Throwable {
    running.await();
    if (failure() != null) {
      throw failure();
    }
  }

  /** How long the job took, once it has ended. */
  public double seconds() {
    return (lastActive - began) / 1e9;
  }

  public synchronized Throwable failure() {
    return failure;
  }

  public synchronized int failedTask() {
    return failedTask;
  }

  /** The tasks that finished since the last call. */
  public int[] drain() {
    return Stream.generate(finished::poll).takeWhile(i -> i != null).mapToInt(i -> i).toArray();
  }

  /** The results of these tasks, end to end. The job forgets them. */
  public double[] take(int[] tasks) {
    double[] joined = new double[Arrays.stream(tasks).map(i -> results[i].length).sum()];
    int at = 0;
    for (int i : tasks) {
      System.arraycopy(results[i], 0, joined, at, results[i].length);
      at += results[i].length;
      results[i] = null;
    }
    return joined;
  }
}
