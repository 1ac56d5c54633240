package wekaecoc.quick;

/** A code's cells, arranged for early stopping. Any number of threads may share it. */
public interface Layout {
  /** The fastest layout for these cells. All layouts ask for the same columns. */
  static Layout of(Costs costs) {
    return PairLayout.fits(costs) ? new PairLayout(costs) : new BitLayout(costs);
  }

  /**
   * So many races for one thread. Each can be run on one row after another.
   *
   * @param prices two for each answer: the excess of a -1 cell of weight 1, and of a +1 cell
   * @param ceiling a row whose least total reaches this gets no class
   */
  Race[] newRaces(int count, double[] prices, double ceiling);
}
