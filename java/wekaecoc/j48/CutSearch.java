package wekaecoc.j48;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.trees.j48.Distribution;
import weka.core.ContingencyTables;
import weka.core.Utils;
import wekaecoc.data.Ranks;

/** Finds each attribute's best split of clean rows, by counting labels per rank. One per thread. */
class CutSearch {
  /** J48 never cuts between values this close. */
  private static final double LEAST_GAP = 1e-5;

  private final double[] nLogN;
  private final int minRows;
  private final boolean mdl;
  /** Per rank, the rows of label 0 and of label 1. All zero between searches. */
  final int[] counts;
  /** The ranks that occur at the node, rising. */
  final int[] used;
  /** A bit per rank, and a bit per word of those, so a small node never walks all the ranks. */
  private final long[] fine;
  private final long[] coarse;

  CutSearch(double[] nLogN, int mostRanks, int minRows, boolean mdl) {
    this.nLogN = nLogN;
    this.minRows = minRows;
    this.mdl = mdl;
    counts = new int[2 * mostRanks];
    used = new int[mostRanks + 1];
    fine = new long[(mostRanks >> 6) + 1];
    coarse = new long[(mostRanks >> 12) + 1];
  }

  /** Whether J48 would cut between these two ranks. */
  static boolean apart(Ranks ranks, int below, int above) {
    return ranks.values[below] + LEAST_GAP < ranks.values[above];
  }

  /** The splits that J48 would consider. */
  List<Candidate> candidates(Ranks[] attributes, NodeRows rows) {
    List<Candidate> candidates = new ArrayList<>(attributes.length);
    for (Ranks ranks : attributes) {
      Candidate candidate = candidate(ranks, rows);
      if (candidate != null) {
        candidates.add(candidate);
      }
    }
    return candidates;
  }

  /** Null where J48 would not split on this attribute. */
  Candidate candidate(Ranks ranks, NodeRows rows) {
    boolean many = ranks.values.length <= 2 * rows.entries.length;
    return best(ranks, rows, many ? countMany(ranks, rows.entries) : countFew(ranks, rows.entries));
  }

  /** A candidate with the number of cuts that J48 would have tried, which its tree keeps. */
  Candidate withCutsCounted(Candidate chosen, NodeRows rows) {
    return chosen;
  }

  /** Hears how a node is split, before its sons are searched. */
  void follow(RankSplit split, NodeRows rows) {}

  /** From counts and the first ranks in used. Null where J48 would not split on this attribute. */
  Candidate best(Ranks ranks, NodeRows rows, int found) {
    return ranks.nominal ? branches(ranks, rows) : cut(ranks, rows, found);
  }

  private Candidate branches(Ranks ranks, NodeRows rows) {
    double[][] table = new double[ranks.values.length][];
    Arrays.setAll(table, rank -> new double[] {counts[2 * rank], counts[2 * rank + 1]});
    Arrays.fill(counts, 0, 2 * table.length, 0);
    return Candidate.nominal(ranks, new Distribution(table), rows.entries.length, minRows);
  }

  private int countMany(Ranks ranks, int[] entries) {
    int[] ofRow = ranks.ofRow;
    for (int entry : entries) {
      counts[2 * ofRow[entry >> 1] + (entry & 1)]++;
    }
    int found = 0;
    for (int rank = 0; rank < ranks.values.length; rank++) {
      used[found] = rank;
      found += -(counts[2 * rank] | counts[2 * rank + 1]) >>> 31;
    }
    return found;
  }

  private int countFew(Ranks ranks, int[] entries) {
    int[] ofRow = ranks.ofRow;
    for (int entry : entries) {
      int rank = ofRow[entry >> 1];
      counts[2 * rank + (entry & 1)]++;
      fine[rank >> 6] |= 1L << rank;
      coarse[rank >> 12] |= 1L << (rank >> 6);
    }
    int found = 0;
    for (int block = 0; block <= ranks.values.length >> 12; block++) {
      for (long words = coarse[block]; words != 0; words &= words - 1) {
        int word = block << 6 | Long.numberOfTrailingZeros(words);
        for (long bits = fine[word]; bits != 0; bits &= bits - 1) {
          used[found++] = word << 6 | Long.numberOfTrailingZeros(bits);
        }
        fine[word] = 0;
      }
      coarse[block] = 0;
    }
    return found;
  }

  /** The fewest rows on either side of a cut: a twentieth of the node, within -M and 25. */
  final int leastSide(int n) {
    return n <= 20L * minRows ? minRows : Math.min(25, (n + 19) / 20);
  }

  /**
   * Minus the entropy that a cut leaves, in nats, summed over the rows. Here and in gain, sums run
   * in the order that InfoGainSplitCrit uses, so that they agree to the last bit.
   */
  final double purity(int left0, int left1, NodeRows rows) {
    int right1 = rows.positives - left1;
    int right0 = rows.entries.length - rows.positives - left0;
    return nLogN[left0] + nLogN[left1] - nLogN[left0 + left1] + nLogN[right0] + nLogN[right1]
        - nLogN[right0 + right1];
  }

  /** The information gain of a cut of this purity. */
  final double gain(double purity, NodeRows rows) {
    int n = rows.entries.length;
    double before = nLogN[n] - (nLogN[n - rows.positives] + nLogN[rows.positives]);
    double bits = before / ContingencyTables.log2 + purity / ContingencyTables.log2;
    return Utils.eq(bits, 0) ? 0 : bits / n;
  }

  static Distribution sides(int left0, int left1, NodeRows rows) {
    int right0 = rows.entries.length - rows.positives - left0;
    return new Distribution(new double[][] {{left0, left1}, {right0, rows.positives - left1}});
  }

  private Candidate cut(Ranks ranks, NodeRows rows, int found) {
    int n = rows.entries.length;
    int least = leastSide(n);
    double bestGain = 0;
    double bestPurity = Double.NEGATIVE_INFINITY;
    int best = -1;
    int bestLeft0 = 0;
    int bestLeft1 = 0;
    int tried = 0;
    int left0 = 0;
    int left1 = 0;
    for (int i = 0; i < found; i++) {
      int rank = used[i];
      left0 += counts[2 * rank];
      left1 += counts[2 * rank + 1];
      counts[2 * rank] = 0;
      counts[2 * rank + 1] = 0;
      int left = left0 + left1;
      if (left < least || n - left < least || !apart(ranks, rank, used[i + 1])) {
        continue;
      }
      tried++;
      double purity = purity(left0, left1, rows);
      if (purity > bestPurity) {
        double gain = gain(purity, rows);
        if (Utils.gr(gain, bestGain)) {
          bestGain = gain;
          bestPurity = purity;
          best = i;
          bestLeft0 = left0;
          bestLeft1 = left1;
        }
      }
    }
    double gain = mdl && best >= 0 ? bestGain - Utils.log2(tried) / n : bestGain;
    if (Utils.smOrEq(gain, 0)) {
      return null;
    }
    return new Candidate(
        ranks, sides(bestLeft0, bestLeft1, rows), gain, tried, used[best], used[best + 1]);
  }
}
