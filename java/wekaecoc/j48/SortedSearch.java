package wekaecoc.j48;

import weka.core.ContingencyTables;
import weka.core.Utils;
import wekaecoc.data.Ranks;

/**
 * The search of one tree whose rows are all clean, for a J48 without the MDL correction.
 *
 * <p>Each attribute of many values has a list of the rows in its order, as in SLIQ (Mehta, Agrawal
 * and Rissanen, 1996). A node owns one stretch of every list, which its split divides in two.
 *
 * <p>Most cuts need no look. Purity is convex in the counts of the two labels on the left, so no
 * cut within a block of rows beats all four corners of the counts that the block spans.
 */
final class SortedSearch extends CutSearch {
  /** With fewer values, counting by rank is quicker. */
  private static final int FEWEST_VALUES = 128;
  private static final int BLOCK = 16;

  /** By attribute number, entries as in NodeRows, or null. */
  private final int[][] lists;
  private final int[] spare;
  /** By row number, its branch at the node that is being split. */
  private final byte[] branchOf;
  /** By block, the rows of label 1 ahead of it, and the purity of the cut there. */
  private final int[] positivesAhead;
  private final double[] purityAhead;

  SortedSearch(Ranks[] attributes, NodeRows root, double[] nLogN, int mostRanks, int minRows) {
    super(nLogN, mostRanks, minRows, false);
    spare = new int[root.entries.length + 1];
    branchOf = new byte[nLogN.length];
    positivesAhead = new int[root.entries.length / BLOCK + 2];
    purityAhead = new double[positivesAhead.length];
    lists = new int[attributes.length + 1][];
    for (Ranks ranks : attributes) {
      if (!ranks.nominal && ranks.values.length >= FEWEST_VALUES) {
        lists[ranks.attribute] = sorted(root.entries, ranks);
      }
    }
    root.start = 0;
  }

  private static int[] sorted(int[] entries, Ranks ranks) {
    int[] next = new int[ranks.missing + 1];
    for (int entry : entries) {
      next[ranks.ofRow[entry >> 1] + 1]++;
    }
    for (int rank = 1; rank < next.length; rank++) {
      next[rank] += next[rank - 1];
    }
    int[] sorted = new int[entries.length];
    for (int entry : entries) {
      sorted[next[ranks.ofRow[entry >> 1]]++] = entry;
    }
    return sorted;
  }

  @Override
  void follow(RankSplit split, NodeRows rows) {
    if (rows.start == NodeRows.UNLISTED || split.numSubsets() != 2) {
      return;
    }
    for (int entry : rows.entries) {
      branchOf[entry >> 1] = (byte) split.branchOfRow(entry >> 1);
    }
    for (int[] list : lists) {
      if (list != null) {
        divide(list, rows.start, rows.start + rows.entries.length);
      }
    }
  }

  /** Writes each entry to both sides and keeps one, which spares a branch that nobody foresees. */
  private void divide(int[] list, int start, int end) {
    int left = start;
    int right = 0;
    for (int i = start; i < end; i++) {
      int entry = list[i];
      int branch = branchOf[entry >> 1];
      list[left] = entry;
      spare[right] = entry;
      left += 1 - branch;
      right += branch;
    }
    System.arraycopy(spare, 0, list, left, right);
  }

  @Override
  Candidate withCutsCounted(Candidate chosen, NodeRows rows) {
    return isListed(chosen.ranks, rows) ? super.candidate(chosen.ranks, rows) : chosen;
  }

  private boolean isListed(Ranks ranks, NodeRows rows) {
    return lists[ranks.attribute] != null && rows.start != NodeRows.UNLISTED;
  }

  @Override
  Candidate candidate(Ranks ranks, NodeRows rows) {
    if (!isListed(ranks, rows)) {
      return super.candidate(ranks, rows);
    }
    int[] list = lists[ranks.attribute];
    int n = rows.entries.length;
    // A cut replaces the best so far only if it gains 1e-6 more, so a poor cut could sway the
    // result through a chain of near ties. Such a chain has fewer links than there are rows.
    double longestChain = (n + 2.0) * n * Utils.SMALL * ContingencyTables.log2;
    double bestPurity = bestBetweenBlocks(ranks, rows) - longestChain;
    double bestGain = 0;
    int best = 0;
    int bestLeft1 = 0;
    for (int block = 0; block * BLOCK < n; block++) {
      if (!mayBeat(bestPurity, block, rows)) {
        continue;
      }
      int left1 = positivesAhead[block];
      for (int left = block * BLOCK + 1, end = Math.min(n, left + BLOCK - 1); left <= end; left++) {
        left1 += list[rows.start + left - 1] & 1;
        double purity = purity(left - left1, left1, rows);
        if (purity > bestPurity && allows(left, ranks, rows)) {
          double gain = gain(purity, rows);
          if (Utils.gr(gain, bestGain)) {
            bestGain = gain;
            bestPurity = purity;
            best = left;
            bestLeft1 = left1;
          }
        }
      }
    }
    if (best == 0) {
      return null;
    }
    return new Candidate(ranks, sides(best - bestLeft1, bestLeft1, rows), bestGain, 0,
        rankAt(best - 1, ranks, rows), rankAt(best, ranks, rows));
  }

  /**
   * Fills in what lies ahead of each block, and returns the best purity of an allowed cut there.
   */
  private double bestBetweenBlocks(Ranks ranks, NodeRows rows) {
    int[] list = lists[ranks.attribute];
    int n = rows.entries.length;
    double best = Double.NEGATIVE_INFINITY;
    for (int block = 0, left = 0, left1 = 0; block * BLOCK < n + BLOCK; block++) {
      positivesAhead[block] = left1;
      purityAhead[block] = purity(left - left1, left1, rows);
      if (purityAhead[block] > best && allows(left, ranks, rows)) {
        best = purityAhead[block];
      }
      for (int end = Math.min(n, left + BLOCK); left < end; left++) {
        left1 += list[rows.start + left] & 1;
      }
    }
    return best;
  }

  /** A corner that is only just short counts too, since the sums are rounded. */
  private boolean mayBeat(double purity, int block, NodeRows rows) {
    int first1 = positivesAhead[block];
    int last1 = positivesAhead[block + 1];
    int first0 = block * BLOCK - first1;
    int last0 = Math.min(rows.entries.length, (block + 1) * BLOCK) - last1;
    double least = purity - 1e-9 * rows.entries.length;
    return purityAhead[block] > least || purityAhead[block + 1] > least
        || purity(first0, last1, rows) > least || purity(last0, first1, rows) > least;
  }

  /** Whether J48 would try the cut that has so many rows on its left. */
  private boolean allows(int left, Ranks ranks, NodeRows rows) {
    int n = rows.entries.length;
    return Math.min(left, n - left) >= leastSide(n)
        && apart(ranks, rankAt(left - 1, ranks, rows), rankAt(left, ranks, rows));
  }

  private int rankAt(int index, Ranks ranks, NodeRows rows) {
    return ranks.ofRow[lists[ranks.attribute][rows.start + index] >> 1];
  }
}
