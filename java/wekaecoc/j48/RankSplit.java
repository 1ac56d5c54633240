package wekaecoc.j48;

import java.util.Arrays;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Instances;
import weka.core.Utils;
import wekaecoc.data.Ranks;

/** A C45Split whose choice is already made, and which routes NodeRows by rank. */
final class RankSplit extends C45Split {
  private static final long serialVersionUID = 1L;

  private final transient Ranks ranks;
  private final int lastLeftRank;
  /** By row number, whether the row has no missing value. */
  private final boolean[] complete;
  /** Pruning asks for a distribution and then for the split of the same rows. */
  private transient Instances counted;
  private transient NodeRows[] countedParts;

  RankSplit(Candidate chosen, double threshold, NodeRows rows, double nodeWeight,
      boolean[] complete, int minRows, boolean mdl) {
    super(chosen.ranks.attribute, minRows, nodeWeight, mdl);
    this.complete = complete;
    ranks = chosen.ranks;
    lastLeftRank = ranks.nominal ? 0 : ranks.atMost(threshold);
    m_numSubsets = chosen.distribution.numBags();
    m_complexityIndex = m_numSubsets;
    m_splitPoint = threshold;
    m_infoGain = chosen.gain;
    m_gainRatio = chosen.gainRatio(nodeWeight);
    m_index = chosen.tried;
    m_distribution =
        rows.clean() ? chosen.distribution : withUnknown((Tally) chosen.distribution, rows);
  }

  /** The same split as an object of WEKA's own class. */
  C45Split plain() throws ReflectiveOperationException {
    C45Split plain = new C45Split(m_attIndex, m_minNoObj, m_sumOfWeights, m_useMDLcorrection);
    Fields.copySplit(this, plain);
    return plain;
  }

  @Override
  public NodeRows[] split(Instances data) {
    NodeRows rows = (NodeRows) data;
    if (!rows.clean()) {
      return shareOut(rows);
    }
    NodeRows[] parts = rows == counted ? countedParts : partition(rows);
    counted = null;
    countedParts = null;
    return parts;
  }

  @Override
  public void resetDistribution(Instances data) {
    NodeRows rows = (NodeRows) data;
    m_distribution = rows.clean() ? count(rows) : weigh(rows);
  }

  int branchOfRow(int row) {
    return branchOf(ranks.of(row));
  }

  private int branchOf(int rank) {
    return ranks.nominal ? rank : (lastLeftRank - rank) >>> 31;
  }

  private Distribution count(NodeRows rows) {
    counted = rows;
    countedParts = partition(rows);
    double[][] table = new double[m_numSubsets][];
    for (int branch = 0; branch < m_numSubsets; branch++) {
      table[branch] = countedParts[branch].counts();
    }
    return new Distribution(table);
  }

  /** Each clean row goes down one branch. */
  private NodeRows[] partition(NodeRows rows) {
    int[] counts = new int[2 * m_numSubsets];
    for (int entry : rows.entries) {
      counts[2 * branchOfRow(entry >> 1) + (entry & 1)]++;
    }
    NodeRows[] parts = new NodeRows[m_numSubsets];
    int[][] entries = new int[m_numSubsets][];
    for (int branch = 0; branch < m_numSubsets; branch++) {
      entries[branch] = new int[counts[2 * branch] + counts[2 * branch + 1]];
      parts[branch] = new NodeRows(rows, entries[branch], counts[2 * branch + 1]);
    }
    if (rows.start != NodeRows.UNLISTED && m_numSubsets == 2) {
      parts[0].start = rows.start;
      parts[1].start = rows.start + entries[0].length;
    }
    int[] filled = new int[m_numSubsets];
    for (int entry : rows.entries) {
      int branch = branchOfRow(entry >> 1);
      entries[branch][filled[branch]++] = entry;
    }
    return parts;
  }

  private Distribution weigh(NodeRows rows) {
    Tally known = new Tally(m_numSubsets);
    for (int i = 0; i < rows.entries.length; i++) {
      int rank = ranks.of(rows.entries[i] >> 1);
      if (rank != ranks.missing) {
        known.addRow(branchOf(rank), rows.entries[i] & 1, rows.weights[i]);
      }
    }
    return withUnknown(known, rows);
  }

  private Distribution withUnknown(Tally known, NodeRows rows) {
    known.addRowsWithout(ranks, rows);
    return known.plain();
  }

  /** A row without the value goes down every branch that has weight, with that branch's share. */
  private NodeRows[] shareOut(NodeRows rows) {
    int[] sizes = new int[m_numSubsets];
    int unknown = 0;
    for (int entry : rows.entries) {
      int rank = ranks.of(entry >> 1);
      if (rank == ranks.missing) {
        unknown++;
      } else {
        sizes[branchOf(rank)]++;
      }
    }
    double[] shares = new double[m_numSubsets];
    int[][] entries = new int[m_numSubsets][];
    double[][] weights = new double[m_numSubsets][];
    for (int branch = 0; branch < m_numSubsets; branch++) {
      shares[branch] = m_distribution.perBag(branch) / m_distribution.total();
      entries[branch] = new int[sizes[branch] + (Utils.gr(shares[branch], 0) ? unknown : 0)];
      weights[branch] = new double[entries[branch].length];
    }
    int[] filled = new int[m_numSubsets];
    for (int i = 0; i < rows.entries.length; i++) {
      int rank = ranks.of(rows.entries[i] >> 1);
      if (rank != ranks.missing) {
        int branch = branchOf(rank);
        entries[branch][filled[branch]] = rows.entries[i];
        weights[branch][filled[branch]++] = rows.weights[i];
        continue;
      }
      for (int branch = 0; branch < m_numSubsets; branch++) {
        if (Utils.gr(shares[branch], 0)) {
          entries[branch][filled[branch]] = rows.entries[i];
          weights[branch][filled[branch]++] = shares[branch] * rows.weights[i];
        }
      }
    }
    NodeRows[] parts = new NodeRows[m_numSubsets];
    Arrays.setAll(parts, branch -> NodeRows.of(rows, entries[branch], weights[branch], complete));
    return parts;
  }
}
