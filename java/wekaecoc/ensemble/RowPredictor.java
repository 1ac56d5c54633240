package wekaecoc.ensemble;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.lazy.IBk;
import weka.core.Instance;
import weka.core.Instances;

/**
 * An ensemble facing rows that arrive one at a time, as they do in WEKA's own tools. Each member
 * answers as it would if it were asked about every row.
 */
public final class RowPredictor {
  private final Dichotomizer[] members;
  private final PredictionState state;
  private final boolean allTrees;
  /** Each member's answer for the current row, or NaN while it has not been asked. */
  private final double[] outputs;

  /** Whether some values live in a row's own header, as those of string attributes do. */
  private final boolean valuesInHeader;

  private Instance row;

  /** From what modelsOf and headersOf give, which unlike an Ensemble is made of WEKA's classes. */
  public RowPredictor(Classifier[] models, Instances[] headers, PredictionState state)
      throws Exception {
    this.state = state;
    outputs = new double[models.length];
    Ensemble ensemble = new Ensemble(models.length);
    members = ensemble.members;
    for (int m = 0; m < members.length; m++) {
      members[m] = new Dichotomizer(models[m], headers[m]);
    }
    allTrees = ensemble.allTrees();
    valuesInHeader = members[0].facing(headers[0]) != members[0];
  }

  public static Classifier[] modelsOf(Ensemble ensemble) {
    return Arrays.stream(ensemble.members).map(one -> one.model).toArray(Classifier[] ::new);
  }

  public static Instances[] headersOf(Ensemble ensemble) {
    return Arrays.stream(ensemble.members).map(one -> one.header).toArray(Instances[] ::new);
  }

  /**
   * Whether the learner is known to remember its rows in a way that allows no column to be
   * skipped.
   */
  public boolean needsEveryRow() {
    return state == PredictionState.OPAQUE;
  }

  /** Moves on to a row, and shows it to the members that remember rows, or might. */
  public void begin(Instance row) throws Exception {
    this.row = row;
    Arrays.fill(outputs, Double.NaN);
    if (state == PredictionState.NONE) {
      return;
    }
    for (int m = 0; m < members.length; m++) {
      if (state != PredictionState.RANGES) {
        output(m);
      } else if (members[m].model != null) { // The ranges widen without a search.
        ((IBk) members[m].model)
            .getNearestNeighbourSearchAlgorithm()
            .addInstanceInfo(facingRow(m).masked(row));
      }
    }
  }

  /** A member's probability of its positive label, for the current row. Neither side is a half. */
  public double output(int member) throws Exception {
    if (Double.isNaN(outputs[member])) {
      double[] both = new double[2];
      if (allTrees) {
        members[member].tree.answer(row, both, 0);
      } else {
        both = facingRow(member).distribution(row);
      }
      outputs[member] = both[0] + both[1] > 0 ? Math.min(both[1], 1) : 0.5;
    }
    return outputs[member];
  }

  private Dichotomizer facingRow(int member) throws Exception {
    return valuesInHeader ? members[member].facing(row.dataset()) : members[member];
  }
}
