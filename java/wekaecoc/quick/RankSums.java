package wekaecoc.quick;

/**
 * Finds the side whose classes have the greatest sum of ranks. Ranks run from the number of classes
 * for the favourite down to 1. One per thread.
 */
interface RankSums {
  /** The first of the sides with the greatest sum, among so many. It may overwrite the list. */
  int greatest(Ranking ranking, int[] sides, int count);
}
