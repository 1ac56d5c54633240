package wekaecoc.ensemble;

import java.util.stream.IntStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Randomizable;
import weka.core.WeightedInstancesHandler;
import weka.filters.Filter;
import weka.filters.MultiFilter;
import wekaecoc.bridge.Job;
import wekaecoc.data.Tables;

/**
 * A filter, fitted and applied by WEKA's own FilteredClassifier. A recorder stands where
 * MultiClassClassifier would, and so gets the very rows and seed that it would.
 */
public final class FittedFilter {
  /** It has no classifier of its own, and is only ever used through a copy. */
  private final FilteredClassifier fitted;
  private final Instances header;

  private FittedFilter(FilteredClassifier fitted, Instances header) {
    this.fitted = fitted;
    this.header = header;
  }

  /** Work on another thread. Its other fields are set once the job has ended. */
  public static final class Run {
    public Job job;
    public Instances rows;
    /** After fitting: the filter, and the seed that it hands to the classifier. */
    public FittedFilter filter;
    public int seed;
    /** After applying: the place of the first row that the filter removed, or -1. */
    public int removed = -1;
  }

  /** Fits untrained filters on these rows, with these weights. Several act as one MultiFilter. */
  public static Run fit(Filter[] filters, Instances data, int[] rows, double[] weights) {
    Run run = new Run();
    run.job = new Job(1, 1, task -> {
      Instances train = Tables.select(data, rows);
      for (int i = 0; i < rows.length; i++) {
        train.instance(i).setWeight(weights[i]);
      }
      Recorder recorder = new Recorder();
      FilteredClassifier wrapper = new FilteredClassifier();
      wrapper.setFilter(filters.length == 1 ? filters[0] : chained(filters));
      SharedGenerator shared = SharedGenerator.of(wrapper);
      shared.limitThreadsOf(wrapper);
      wrapper.setClassifier(recorder);
      shared.inTurn(() -> {
        SampleByWeight.train(wrapper, train);
        return null;
      });
      wrapper.setClassifier(null);
      run.rows = recorder.training;
      run.seed = recorder.seed;
      run.filter = new FittedFilter(wrapper, run.rows.stringFreeStructure());
      return null;
    });
    return run;
  }

  static Filter chained(Filter... filters) {
    MultiFilter chain = new MultiFilter();
    chain.setFilters(filters);
    return chain;
  }

  /** Filters test rows one by one, each with its class hidden, as WEKA's Evaluation does. */
  public Run apply(Instances data, int[] rows) {
    Run run = new Run();
    run.job = new Job(1, 1, task -> {
      Recorder recorder = new Recorder();
      recorder.expect(header());
      FilteredClassifier wrapper = copy(); // Some filters, such as AddID, change as they work.
      wrapper.setClassifier(recorder);
      for (int i = 0; i < rows.length && run.removed < 0; i++) {
        Instance row = (Instance) data.instance(rows[i]).copy();
        row.setClassMissing();
        wrapper.distributionForInstance(row);
        run.removed = recorder.tested.size() == i ? i : -1;
      }
      run.rows = recorder.tested;
      return null;
    });
    return run;
  }

  /** A FilteredClassifier with the fitted filter, which awaits a trained classifier. */
  public FilteredClassifier copy() throws Exception {
    return (FilteredClassifier) Serial.copy(fitted);
  }

  /** The attributes of filtered rows. */
  public Instances header() {
    return header.stringFreeStructure();
  }

  /** Writes an Object[] of the FilteredClassifier and the filtered header. */
  public byte[] toBytes() throws Throwable {
    return Serial.write(new Object[] {fitted, header});
  }

  public static FittedFilter fromBytes(byte[] bytes) throws Throwable {
    Object[] parts = (Object[]) Serial.read(bytes);
    return new FittedFilter((FilteredClassifier) parts[0], (Instances) parts[1]);
  }

  /** Like MultiClassClassifier, it takes a seed and row weights, but no attribute weights. */
  private static final class Recorder
      extends AbstractClassifier implements Randomizable, WeightedInstancesHandler {
    private static final long serialVersionUID = 1;

    int seed;
    Instances training;
    Instances tested;
    private int[] textsAndBags;

    void expect(Instances header) {
      tested = header;
      textsAndBags =
          IntStream.range(0, header.numAttributes())
              .filter(a -> header.attribute(a).isString() || header.attribute(a).isRelationValued())
              .toArray();
    }

    /** Whether the rows will do is for the real learner to say. */
    @Override
    public Capabilities getCapabilities() {
      Capabilities any = super.getCapabilities();
      any.setMinimumNumberInstances(0);
      return any;
    }

    @Override
    public void setSeed(int seed) {
      this.seed = seed;
    }

    @Override
    public int getSeed() {
      return seed;
    }

    @Override
    public void buildClassifier(Instances data) {
      training = data;
    }

    /** A row holds only the numbers of its texts and bags, and the filter soon forgets those. */
    @Override
    public double[] distributionForInstance(Instance row) {
      tested.add(row);
      Instance kept = tested.lastInstance();
      for (int a : textsAndBags) {
        if (!row.isMissing(a)) {
          kept.setValue(a,
              tested.attribute(a).isString()
                  ? tested.attribute(a).addStringValue(row.stringValue(a))
                  : tested.attribute(a).addRelation(row.relationalValue(a)));
        }
      }
      return new double[tested.numClasses()];
    }
  }
}
