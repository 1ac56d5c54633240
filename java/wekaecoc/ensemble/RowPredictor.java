package wekaecoc.ensemble;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.lazy.IBk;
import weka.core.Instance;
import weka.core.Instances;
import wekaecoc.j48.flat.Forest;

/**
 * An ensemble facing rows that arrive one at a time, as they do in WEKA's own tools. Each member
 * answers as it would if it were asked about every row.
 */
public final class RowPredictor {
  private final Dichotomizer[] members;
  private final PredictionState state;
  /** The members, if all are trees. Otherwise null. */
  private final Forest forest;
  /** Each member's answer for the current row, or null while it has not been asked. */
  private final Boolean[] positive;

  /** Whether some values live in a row's own header, as those of string attributes do. */
  private final boolean valuesInHeader;

  private Instance row;

  /** From what modelsOf and headersOf give, which unlike an Ensemble is made of WEKA's classes. */
  public RowPredictor(Classifier[] models, Instances[] headers, PredictionState state)
      throws Exception {
    this.state = state;
    positive = new Boolean[models.length];
    Ensemble ensemble = new Ensemble(models.length);
    members = ensemble.members;
    for (int m = 0; m < members.length; m++) {
      members[m] = new Dichotomizer(models[m], headers[m]);
    }
    forest = ensemble.allTrees() ? ensemble.forest() : null;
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
    if (forest != null) {
      return;
    }
    Arrays.fill(positive, null);
    if (state == PredictionState.NONE) {
      return;
    }
    for (int m = 0; m < members.length; m++) {
      if (state != PredictionState.RANGES) {
        hardOutput(m);
      } else if (members[m].model != null) { // The ranges widen without a search.
        ((IBk) members[m].model)
            .getNearestNeighbourSearchAlgorithm()
            .addInstanceInfo(facingRow(m).masked(row));
      }
    }
  }

  /** 1 if a member gives the current row more than a half for its positive label, and else 0. */
  public int hardOutput(int member) throws Exception {
    if (forest != null) {
      return forest.hardAnswer(member, forest.root(member), row) & 1;
    }
    if (positive[member] == null) {
      positive[member] = facingRow(member).distribution(row)[1] > 0.5;
    }
    return positive[member] ? 1 : 0;
  }

  private Dichotomizer facingRow(int member) throws Exception {
    return valuesInHeader ? members[member].facing(row.dataset()) : members[member];
  }
}
