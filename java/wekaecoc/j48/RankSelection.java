package wekaecoc.j48;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.NoSplit;
import weka.core.Instances;
import weka.core.Utils;
import wekaecoc.data.Ranks;

/** Chooses each node's split for one tree, as J48 would, from ranks. */
final class RankSelection extends C45ModelSelection {
  private static final long serialVersionUID = 1L;

  private final transient Instances fold;
  private final transient Ranks[] attributes;
  /** By row number, whether the row has no missing value. */
  private final boolean[] complete;
  private final transient CutSearch cleanSearch;
  private final transient WeightedSearch weightedSearch;
  /** This tree's rows in their first order, which a search may change. */
  private final int[] rootEntries;
  /** Per attribute, the ranks that occur among this tree's rows. Filled when first needed. */
  private final BitSet[] present;
  private final boolean allManyValued;

  RankSelection(J48 options, Instances fold, Ranks[] attributes, boolean[] complete,
      CutSearch search, NodeRows root) {
    super(options.getMinNumObj(), null, options.getUseMDLcorrection(),
        options.getDoNotMakeSplitPointActualValue());
    this.fold = fold;
    this.attributes = attributes;
    this.complete = complete;
    rootEntries = root.entries.clone();
    cleanSearch = search;
    weightedSearch =
        root.clean() ? null : new WeightedSearch(fold.size(), m_minNoObj, m_useMDLcorrection);
    present = new BitSet[fold.numAttributes()];
    allManyValued = Arrays.stream(attributes).allMatch(this::manyValued);
  }

  /** The same settings as an object of WEKA's own class. */
  C45ModelSelection plain() {
    return new C45ModelSelection(
        m_minNoObj, null, m_useMDLcorrection, m_doNotMakeSplitPointActualValue);
  }

  private boolean manyValued(Ranks ranks) {
    return ranks.nominal && !Utils.sm(ranks.values.length, 0.3 * rootEntries.length);
  }

  @Override
  public ClassifierSplitModel selectModel(Instances data) {
    NodeRows rows = (NodeRows) data;
    Distribution unsplit = rows.distribution();
    double weight = unsplit.total();
    if (Utils.sm(weight, 2 * m_minNoObj) || Utils.eq(weight, unsplit.numCorrect())) {
      return new NoSplit(unsplit);
    }
    Candidate chosen = choose(rows.clean() ? cleanSearch.candidates(attributes, rows)
                                           : weightedSearch.candidates(attributes, rows, weight),
        weight);
    if (chosen == null) {
      return new NoSplit(unsplit);
    }
    chosen = cleanSearch.withCutsCounted(chosen, rows);
    double threshold = chosen.ranks.nominal ? Double.MAX_VALUE : threshold(chosen);
    RankSplit split =
        new RankSplit(chosen, threshold, rows, weight, complete, m_minNoObj, m_useMDLcorrection);
    cleanSearch.follow(split, rows);
    return split;
  }

  /** The best gain ratio among the attributes of about average gain or better. */
  private Candidate choose(List<Candidate> candidates, double nodeWeight) {
    double sum = 0;
    int averaged = 0;
    for (Candidate candidate : candidates) {
      if (allManyValued || !manyValued(candidate.ranks)) {
        sum += candidate.gain;
        averaged++;
      }
    }
    Candidate chosen = null;
    double bestRatio = 0;
    for (Candidate candidate : candidates) {
      if (averaged > 0 && candidate.gain >= sum / averaged - 1e-3) {
        double ratio = candidate.gainRatio(nodeWeight);
        if (Utils.gr(ratio, bestRatio)) {
          chosen = candidate;
          bestRatio = ratio;
        }
      }
    }
    return chosen;
  }

  /** The greatest value among this tree's rows that is not above the middle of the cut. */
  private double threshold(Candidate chosen) {
    Ranks ranks = chosen.ranks;
    double below = ranks.values[chosen.below];
    double above = ranks.values[chosen.above];
    double middle = (below + above) / 2 < above ? (below + above) / 2 : below;
    if (m_doNotMakeSplitPointActualValue) {
      return middle;
    }
    int rank = present(ranks).previousSetBit(ranks.atMost(middle));
    if (ranks.values[rank] != 0) {
      return ranks.values[rank];
    }
    // A zero prints with the sign that it has in the first row that holds it.
    int at = 0;
    while (ranks.of(rootEntries[at] >> 1) != rank) {
      at++;
    }
    return fold.instance(rootEntries[at] >> 1).value(ranks.attribute);
  }

  private BitSet present(Ranks ranks) {
    if (present[ranks.attribute] == null) {
      long[] words = new long[(ranks.values.length >> 6) + 1];
      for (int entry : rootEntries) {
        int rank = ranks.of(entry >> 1);
        words[rank >> 6] |= 1L << rank;
      }
      present[ranks.attribute] = BitSet.valueOf(words);
    }
    return present[ranks.attribute];
  }
}
