package wekaecoc.ensemble;

import java.io.NotSerializableException;
import java.util.Arrays;
import java.util.Random;
import weka.core.Instances;
import wekaecoc.bridge.Parts;

/**
 * Asks the models of a learner that may remember what it predicts, such as a user's own. One model
 * is put on trial. If it shows any sign of memory, each model answers all the rows in order when it
 * is first asked, as it would under WEKA, and a strategy then reads the stored answers.
 */
final class UnknownLearner {
  private final Ensemble ensemble;
  private final Instances data;
  private final int[] test;
  private final double[][][] stored;
  private Boolean remembers;

  UnknownLearner(Ensemble ensemble, Instances data, int[] test) {
    this.ensemble = ensemble;
    this.data = data;
    this.test = test;
    stored = new double[ensemble.size()][][];
  }

  /** A member's answers to all the rows, or null if it may be asked about any row alone. */
  double[][] storedAnswers(int member) throws Exception {
    if (stored[member] == null && remembers()) {
      Dichotomizer trained = ensemble.members[member];
      synchronized (trained) {
        stored[member] = inOrder(spare(trained).facing(data));
      }
      ensemble.calls.add(test.length);
    }
    return stored[member];
  }

  private synchronized boolean remembers() throws Exception {
    if (remembers == null) {
      Dichotomizer first =
          Arrays.stream(ensemble.members).filter(Dichotomizer::isLearned).findFirst().orElse(null);
      remembers = first != null && showsMemory(first);
    }
    return remembers;
  }

  private boolean showsMemory(Dichotomizer trained) throws Exception {
    Dichotomizer copy;
    synchronized (trained) {
      copy = spare(trained);
    }
    // A generator or a neighbour search may lie idle in this model, and not in the next.
    if (copy == trained
        || new Parts(copy.model)
            .objects.stream()
            .anyMatch(part -> part instanceof Random || PredictionState.remembers(part))) {
      return true;
    }
    byte[] before = Serial.bytesOf(copy.model);
    Dichotomizer asked = copy.facing(data);
    double[][] answers = inOrder(asked);
    if (!Arrays.equals(before, Serial.bytesOf(copy.model))) {
      return true;
    }
    // Transient fields are not among those bytes, but asking again, backwards, shows their effect.
    for (int place = test.length - 1; place >= 0; place--) {
      if (!Arrays.equals(answers[place], asked.distribution(data.instance(test[place])))) {
        return true;
      }
    }
    return false;
  }

  /** A model that cannot be copied cannot be saved either, and is asked itself. */
  private static Dichotomizer spare(Dichotomizer trained) throws Exception {
    try {
      return trained.copy();
    } catch (NotSerializableException uncopyable) {
      return trained;
    }
  }

  private double[][] inOrder(Dichotomizer asked) throws Exception {
    double[][] answers = new double[test.length][];
    for (int place = 0; place < test.length; place++) {
      answers[place] = asked.distribution(data.instance(test[place])).clone();
    }
    return answers;
  }
}
