package wekaecoc.ensemble;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import wekaecoc.bridge.Classes;
import wekaecoc.bridge.Parts;
import wekaecoc.bridge.StaticGenerators;

/**
 * What a learner or filter does with a random generator that the whole JVM shares. LibLINEAR and
 * LibSVM seed theirs as they begin to train, so two that train side by side take each other's
 * numbers. Those that draw from one therefore take turns.
 */
public enum SharedGenerator {
  NONE,
  /** It seeds one and draws nothing, so it may train beside its like. */
  SEEDS,
  DRAWS;

  private static final String LIBLINEAR = "weka.classifiers.functions.LibLINEAR";
  private static final ReadWriteLock TURNS = new ReentrantReadWriteLock();

  /** Judged by every object that an untrained classifier is made of. */
  static SharedGenerator of(Object untrained) throws IOException {
    Parts parts = new Parts(untrained);
    if (parts.classes.stream().noneMatch(SharedGenerator::isUsedBy)) {
      return NONE;
    }
    Object[] users = parts.objects.stream().filter(part -> isUsedBy(part.getClass())).toArray();
    boolean allSeen = parts.complete && users.length > 0;
    return allSeen && List.of(users).stream().allMatch(SharedGenerator::onlySeeds) ? SEEDS : DRAWS;
  }

  private static boolean isUsedBy(Class<?> type) {
    return List.of(LIBLINEAR, Classes.LIBSVM).contains(type.getName())
        || StaticGenerators.areReachedBy(type);
  }

  /** LibSVM draws only to fit probabilities, and LibLINEAR's two Newton solvers never do. */
  private static boolean onlySeeds(Object part) {
    List<String> options = List.of(Classes.optionsOf(part));
    if (part.getClass().getName().equals(LIBLINEAR) && options.contains("-S")) {
      return List.of("0", "2").contains(options.get(options.indexOf("-S") + 1));
    }
    return part.getClass().getName().equals(Classes.LIBSVM) && !options.contains("-B");
  }

  /** Does the work once nothing that would disturb it, or be disturbed, is running. */
  <T> T inTurn(Callable<T> work) throws Exception {
    if (this == NONE) {
      return work.call();
    }
    Lock turn = this == DRAWS ? TURNS.writeLock() : TURNS.readLock();
    turn.lock();
    try {
      return work.call();
    } finally {
      turn.unlock();
    }
  }

  /** How many of these threads are of use. */
  int threads(int offered) {
    return this == DRAWS ? Math.min(offered, 1) : offered;
  }

  /** Has Bagging and its like, at any depth, train their members one by one, if those draw. */
  void limitThreadsOf(Object untrained) throws IOException, ReflectiveOperationException {
    if (this != DRAWS) {
      return;
    }
    for (Object part : new Parts(untrained).objects) {
      try {
        part.getClass().getMethod("setNumExecutionSlots", int.class).invoke(part, 1);
      } catch (NoSuchMethodException hasNoThreads) {
        continue;
      }
    }
  }
}
