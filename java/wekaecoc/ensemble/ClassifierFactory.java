package wekaecoc.ensemble;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import wekaecoc.bridge.Classes;
import wekaecoc.bridge.Job;
import wekaecoc.bridge.Parts;

/**
 * Makes untrained classifiers from a class name and options. WEKA's own forName and makeCopy
 * cannot see this jar when it joins a JVM that is already running.
 */
public final class ClassifierFactory {
  private final Class<? extends Classifier> type;
  private final Callable<Classifier> maker;
  /** False inside another classifier, whose turn it already is: waiting would never end. */
  private final boolean waits;
  private SharedGenerator generator;

  public ClassifierFactory(String className, String[] options) throws ClassNotFoundException {
    type = Classes.find(className).asSubclass(Classifier.class);
    String[] own = options.clone();
    maker = () -> Classes.create(type, own);
    waits = true;
  }

  /** Makes copies of an untrained classifier, which may have settings that no option gives. */
  public ClassifierFactory(Classifier template) {
    type = template.getClass();
    maker = () -> (Classifier) Serial.copy(template);
    waits = false;
  }

  public Classifier create() throws Exception {
    Classifier made = maker.call();
    generator().limitThreadsOf(made);
    return made;
  }

  public synchronized SharedGenerator generator() throws Exception {
    if (generator == null) {
      generator = type == J48.class ? SharedGenerator.NONE : SharedGenerator.of(maker.call());
    }
    return generator;
  }

  /** Starts tasks that train this learner, in turns if it shares a random generator. */
  Job start(int tasks, int threads, Job.Task task) throws Exception {
    SharedGenerator shared = generator();
    return new Job(
        tasks, shared.threads(threads), waits ? i -> shared.inTurn(() -> task.run(i)) : task);
  }

  public PredictionState state() throws Exception {
    return PredictionState.of(create());
  }

  /** Whether some part of it loads a model from a file. */
  public boolean readsAModel() throws Exception {
    return new Parts(create()).objects.stream().anyMatch(PredictionState::readsAModel);
  }

  /** The learner's compiled class, which tells two builds of one name apart. */
  public byte[] classFile() throws IOException {
    try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
      return in == null ? new byte[0] : in.readAllBytes();
    }
  }
}
