package weka.classifiers.meta;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.RandomizableSingleClassifierEnhancer;
import weka.classifiers.meta.quickecoc.ByName;
import weka.classifiers.meta.quickecoc.Code;
import weka.classifiers.meta.quickecoc.Decoder;
import weka.classifiers.trees.J48;
import weka.core.AdditionalMeasureProducer;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.OptionMetadata;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import wekaecoc.bridge.Job;
import wekaecoc.data.Folds;
import wekaecoc.ensemble.ClassifierFactory;
import wekaecoc.ensemble.Ensemble;
import wekaecoc.ensemble.RowPredictor;
import wekaecoc.ensemble.Trainer;

/**
 * Error-correcting output codes with decoding that stops early, for WEKA's own tools. The
 * Python package is the home of the method, and this class gives its class and its count of
 * evaluations on every row.
 */
public class QuickECOC extends RandomizableSingleClassifierEnhancer
    implements WeightedInstancesHandler, AdditionalMeasureProducer {
  private static final long serialVersionUID = 1L;
  private static final int MAX_COLUMNS_SHOWN = 127;

  private String spec = "default";
  private String decoder = "hamming";
  private boolean full;
  private int slots = 1;

  private Instances header;
  private Code code;
  /** The classes that can win. A code that was designed from data leaves out those without rows. */
  private int[] candidates;
  /** For each column, which dichotomizer answers it. Equal columns share one. */
  private int[] memberOf;
  /** The dichotomizers, null where there were no rows, and their two-class headers. */
  @SuppressWarnings("serial") private Classifier[] models;

  private Instances[] modelHeaders;
  /** Whether rows may have attributes and classes that training left out. */
  private boolean matchByName;
  /** An exported model's fitted filter, which hands each row on to be decoded. Otherwise null. */
  private FilteredClassifier filter;
  /** What turns distances into probabilities. See {@link Decoder}. */
  private double scale;
  /** How many classes the mean lead is measured on. */
  private int leaders;
  /** Only {@link #readObject} reads it, from a model that has no scale. */
  private boolean scalesByClasses;

  private transient RowPredictor predictor;
  private transient Decoder decoding;
  private transient long rowsPredicted;
  private transient long evaluations;

  public QuickECOC() {
    m_Classifier = new J48();
  }

  @Override
  protected String defaultClassifierString() {
    return J48.class.getName();
  }

  public String globalInfo() {
    return "Error-correcting output codes: one two-class model for each column of a code, and the "
        + "class whose codeword is nearest to their outputs. It asks only as many models as it "
        + "takes to be sure of that class, and then gives it probability 1. Decode in full for "
        + "graded probabilities, which ROC areas and error measures need.\n\n"
        + "See Sang-Hyeun Park and Johannes Fuernkranz: Efficient Decoding of Ternary "
        + "Error-Correcting Output Codes for Multiclass Classification.";
  }

  @OptionMetadata(displayName = "code",
      description = "The code: ova, ovo, exhaustive, ternary:L, cumulative:L or file:PATH "
          + "(default: exhaustive up to 8 classes, and ovo beyond).",
      commandLineParamName = "code", commandLineParamSynopsis = "-code <spec>", displayOrder = 1)
  public String
  getCode() {
    return spec;
  }

  public void setCode(String spec) {
    this.spec = spec;
  }

  @OptionMetadata(displayName = "decoder",
      description = "hamming (the default), or likelihood[:FLOOR], which reads probabilities.",
      commandLineParamName = "decoder", commandLineParamSynopsis = "-decoder <spec>",
      displayOrder = 4)
  public String
  getDecoder() {
    return decoder;
  }

  public void setDecoder(String decoder) {
    this.decoder = decoder;
  }

  @OptionMetadata(displayName = "full",
      description = "Evaluate every column, and give probabilities. The classes are the same.",
      commandLineParamName = "full", commandLineParamSynopsis = "-full",
      commandLineParamIsFlag = true, displayOrder = 2)
  public boolean
  getFull() {
    return full;
  }

  public void setFull(boolean full) {
    this.full = full;
  }

  @OptionMetadata(displayName = "numExecutionSlots",
      description = "The threads that train columns, or 0 for one per core (default 1).",
      commandLineParamName = "num-slots", commandLineParamSynopsis = "-num-slots <number>",
      displayOrder = 3)
  public int
  getNumExecutionSlots() {
    return slots;
  }

  public void setNumExecutionSlots(int slots) {
    this.slots = slots;
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    spec = "default";
    decoder = "hamming";
    full = false;
    slots = 1;
    super.setOptions(options);
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities can = super.getCapabilities();
    can.disableAllClasses();
    can.disableAllClassDependencies();
    can.enable(Capability.NOMINAL_CLASS);
    can.enable(Capability.MISSING_CLASS_VALUES);
    return can;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    getCapabilities().testWithFail(data);
    Code made = Code.of(spec, data.classAttribute());
    double[] classWeights = data.attributeStats(data.classIndex()).nominalWeights;
    // Under likelihood decoding, a class with no training rows never wins.
    boolean all = Decoder.floorOf(decoder) == 0 || Utils.sum(classWeights) == 0;
    int[] canWin =
        IntStream.range(0, data.numClasses()).filter(c -> all || classWeights[c] > 0).toArray();
    Map<ByteBuffer, Integer> distinct = new LinkedHashMap<>();
    int[] members =
        Arrays.stream(made.columns)
            .mapToInt(
                column -> distinct.computeIfAbsent(ByteBuffer.wrap(column), c -> distinct.size()))
            .toArray();
    ByteBuffer endToEnd = ByteBuffer.allocate(distinct.size() * data.numClasses());
    distinct.keySet().forEach(column -> endToEnd.put(column.array()));

    Ensemble ensemble = new Ensemble(distinct.size());
    // With no threads, a job runs on this one, whose time is what the Experimenter measures.
    int threads = slots == 1 ? 0 : slots > 1 ? slots : Runtime.getRuntime().availableProcessors();
    finish(trainerFor(data).keep(endToEnd.array(), made.ownLabels, ensemble, threads));
    adopt(data, made, canWin, members, ensemble);
  }

  /** As in MultiClassClassifier, a learner that cannot take unequal weights gets a sample. */
  private Trainer trainerFor(Instances data) throws Exception {
    int[] rows =
        IntStream.range(0, data.size()).filter(i -> !data.get(i).classIsMissing()).toArray();
    double[] weights = Arrays.stream(rows).mapToDouble(i -> data.get(i).weight()).toArray();
    boolean unequal = Arrays.stream(weights).anyMatch(weight -> weight != weights[0]);
    if (unequal && !(m_Classifier instanceof WeightedInstancesHandler)) {
      rows = Folds.resample(data, rows, getSeed());
      Arrays.fill(weights, 1);
    }
    return new Trainer(data, rows, weights, new ClassifierFactory(m_Classifier), false, false);
  }

  private static void finish(Job job) throws Exception {
    try {
      job.ended(Integer.MAX_VALUE);
    } finally {
      job.cancel(); // The Explorer's Stop button interrupts the wait.
    }
    if (job.failure() instanceof Error) {
      throw (Error) job.failure();
    }
    if (job.failure() != null) {
      throw (Exception) job.failure();
    }
  }

  /** Takes dichotomizers that are already trained. This is how a model is exported from Python. */
  public synchronized void adopt(
      Instances data, Code code, int[] candidates, int[] memberOf, Ensemble ensemble) {
    header = data.stringFreeStructure();
    this.code = code;
    this.candidates = candidates;
    this.memberOf = memberOf;
    matchByName = false;
    filter = null;
    scale = Decoder.defaultScale(candidates.length);
    leaders = Decoder.MOST_LEADS;
    models = RowPredictor.modelsOf(ensemble);
    modelHeaders = RowPredictor.headersOf(ensemble);
    predictor = null;
    rowsPredicted = 0;
    evaluations = 0;
  }

  /**
   * Says how rows reach the adopted dichotomizers: by name or not, and through a filter or null.
   */
  public synchronized void prepareRows(boolean matchByName, FilteredClassifier filter) {
    this.matchByName = matchByName;
    this.filter = filter;
    if (filter != null) {
      filter.setClassifier(new AfterFilter());
    }
  }

  /** Gives an exported model the scale of the probabilities that it had in Python. */
  public synchronized void adoptScale(double scale) {
    this.scale = scale;
  }

  /** A model from version 0.1.0 names no decoder and no scale, and gets those that it had. */
  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    stream.defaultReadObject();
    if (decoder == null) {
      decoder = "hamming";
      boolean many = scalesByClasses && candidates != null && candidates.length > 40;
      scale = many ? 12 + Math.log(candidates.length) : 6;
      leaders = many ? Decoder.MOST_LEADS : Integer.MAX_VALUE;
    }
  }

  private final class AfterFilter extends AbstractClassifier {
    private static final long serialVersionUID = 1L;

    @Override
    public void buildClassifier(Instances data) {
      throw new UnsupportedOperationException("an exported model is already trained");
    }

    @Override
    public double[] distributionForInstance(Instance row) throws Exception {
      return decode(row);
    }
  }

  @Override
  public synchronized double[] distributionForInstance(Instance row) throws Exception {
    if (code == null) {
      throw new IllegalStateException("QuickECOC: no model built yet.");
    }
    Instance own = matchByName ? ByName.row(row, header) : row;
    double[] probabilities = filter == null ? decode(own) : filter.distributionForInstance(own);
    return matchByName
        ? ByName.distribution(probabilities, header.classAttribute(), row.classAttribute())
        : probabilities;
  }

  private double[] decode(Instance row) throws Exception {
    if (predictor == null) {
      decoding = new Decoder(code, candidates, Decoder.floorOf(decoder), scale, leaders);
      predictor =
          new RowPredictor(models, modelHeaders, new ClassifierFactory(m_Classifier).state());
    }
    predictor.begin(row);
    rowsPredicted++;
    Decoder.Outputs outputs = column -> {
      evaluations++;
      return predictor.output(memberOf[column]);
    };
    if (full) {
      return decoding.inFull(outputs);
    }
    double[] certain = new double[header.numClasses()];
    boolean everyColumn = predictor.needsEveryRow() || !decoding.canStopEarly();
    int nearest =
        everyColumn ? Utils.maxIndex(decoding.inFull(outputs)) : decoding.stoppingEarly(outputs);
    certain[nearest] = 1;
    return certain;
  }

  @Override
  public Enumeration<String> enumerateMeasures() {
    return Collections.enumeration(List.of("measureMeanEvaluations", "measureColumns"));
  }

  @Override
  public double getMeasure(String name) {
    if (name.equalsIgnoreCase("measureMeanEvaluations")) {
      return measureMeanEvaluations();
    }
    if (name.equalsIgnoreCase("measureColumns")) {
      return measureColumns();
    }
    throw new IllegalArgumentException(name + " is not a measure of QuickECOC");
  }

  /** The columns evaluated per row since the model was built or loaded; NaN before any row. */
  public synchronized double measureMeanEvaluations() {
    return (double) evaluations / rowsPredicted;
  }

  /** The length of the code; NaN before a model is built. */
  public double measureColumns() {
    return code == null ? Double.NaN : memberOf.length;
  }

  @Override
  public String toString() {
    if (code == null) {
      return "QuickECOC: no model built yet.";
    }
    StringBuilder text = new StringBuilder("QuickECOC\n\n");
    text.append("Code:     " + code.spec + ", " + memberOf.length + " columns\n");
    text.append("Decoding: " + decoder.replace("hamming", "Hamming") + ", "
        + (full ? "in full" : "stopping early") + "\n");
    text.append("Learner:  " + getClassifierSpec() + "\n");
    if (filter != null) {
      text.append("Filter:   " + Utils.toCommandLine(filter.getFilter()) + "\n");
    }
    if (memberOf.length > MAX_COLUMNS_SHOWN && !getDebug()) {
      return text + "\nSet -output-debug-info to see every column's model.\n";
    }
    for (int j = 0; j < memberOf.length; j++) {
      Classifier model = models[memberOf[j]];
      text.append("\nColumn " + (j + 1) + ": " + side(j, 1) + " against " + side(j, -1) + "\n\n");
      text.append(model == null ? "No training rows.\n" : model);
    }
    return text.toString();
  }

  private List<String> side(int column, int sign) {
    return IntStream.range(0, header.numClasses())
        .filter(c -> code.columns[column][c] == sign)
        .mapToObj(header.classAttribute()::value)
        .collect(Collectors.toList());
  }

  public static void main(String[] arguments) {
    runClassifier(new QuickECOC(), arguments);
  }
}
