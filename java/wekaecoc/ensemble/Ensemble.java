package wekaecoc.ensemble;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import wekaecoc.j48.flat.FlatTree;
import wekaecoc.j48.flat.Forest;

/** Trained dichotomizers, one for each distinct column of a code. */
public final class Ensemble {
  final Dichotomizer[] members;
  final LongAdder calls = new LongAdder();
  private Forest forest;

  public Ensemble(int size) {
    members = new Dichotomizer[size];
  }

  public int size() {
    return members.length;
  }

  /** Whether a TreePredictor can answer for these members, once they are trained. */
  public boolean allTrees() {
    return Arrays.stream(members).allMatch(member -> member.tree != null);
  }

  /** The members' trees in one array, which is made when it is first needed. */
  synchronized Forest forest() {
    if (forest == null) {
      forest = new Forest(Arrays.stream(members).map(one -> one.tree).toArray(FlatTree[] ::new));
    }
    return forest;
  }

  /** How many times any member has been asked about a row. */
  public long calls() {
    return calls.sum();
  }

  /** What a member calls its +1 side. */
  public String positiveLabel(int member) {
    return members[member].header.classAttribute().value(1);
  }

  /** A member's tree as numbers: see {@link FlatTree#nodes}. */
  public double[] nodes(int member) {
    return members[member].tree.nodes(members[member].header.classIndex());
  }

  /** Some members as WEKA prints them, which for a deep tree takes a deep stack. */
  public String[] describe(int[] some) throws Throwable {
    return (String[]) Serial.onDeepStack(
        () -> Arrays.stream(some).mapToObj(this::describe).toArray(String[] ::new));
  }

  private String describe(int member) {
    Object model = members[member].model;
    return model == null ? "No training rows: the answer is always 0.5." : model.toString();
  }
}
