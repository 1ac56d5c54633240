package wekaecoc.ensemble;

import java.util.Arrays;
import java.util.Random;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Randomizable;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;
import weka.filters.Filter;
import weka.filters.MultiFilter;

/**
 * Draws a sample of the training rows by their weights, and passes test rows on. FilteredClassifier
 * does that for a lone filter that takes no weights, but MultiFilter does not for its members.
 */
final class SampleByWeight
    extends Filter implements Randomizable, WeightedInstancesHandler, WeightedAttributesHandler {
  private static final long serialVersionUID = 1;

  private int seed;

  /** Trains it as WEKA would. Where a filter refuses the weights, that filter gets a sample. */
  static void train(FilteredClassifier wrapper, Instances rows) throws Exception {
    try {
      wrapper.buildClassifier(rows);
    } catch (Exception refusal) {
      if (!String.valueOf(refusal.getMessage()).contains("instance weights")) {
        throw refusal;
      }
      wrapper.setFilter(aheadOf(wrapper.getFilter()));
      wrapper.buildClassifier(rows);
    }
  }

  private static Filter aheadOf(Filter filter) {
    if (filter instanceof MultiFilter) {
      Filter[] members = ((MultiFilter) filter).getFilters();
      return FittedFilter.chained(
          Arrays.stream(members).map(SampleByWeight::aheadOf).toArray(Filter[] ::new));
    }
    return filter instanceof WeightedInstancesHandler
        ? filter
        : FittedFilter.chained(new SampleByWeight(), filter);
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities any = super.getCapabilities();
    any.enableAll();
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
  public boolean setInputFormat(Instances format) throws Exception {
    super.setInputFormat(format);
    setOutputFormat(format);
    return true;
  }

  @Override
  public boolean input(Instance row) {
    if (m_NewBatch) {
      resetQueue();
      m_NewBatch = false;
    }
    if (isFirstBatchDone()) {
      push(row);
    } else {
      bufferInput(row);
    }
    return isFirstBatchDone();
  }

  @Override
  public boolean batchFinished() throws Exception {
    Instances rows = getInputFormat();
    if (!rows.allInstanceWeightsIdentical()) {
      rows = rows.resampleWithWeights(new Random(seed));
    }
    for (Instance row : rows) {
      row.setWeight(1);
      push(row);
    }
    return super.batchFinished();
  }
}
