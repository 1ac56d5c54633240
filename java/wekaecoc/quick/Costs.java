package wekaecoc.quick;

import java.util.Arrays;

/**
 * A decoder applied to one code, as Python's CellCosts is. A class's total is its floor, plus an
 * excess from each of its non-zero cells. Totals are whole numbers of some unit, so they are exact.
 *
 * <p>A column j has two sides: 2j for the classes with a -1 in it, and 2j + 1 for those with a +1.
 */
public final class Costs {
  final int classCount;
  final int columnCount;
  /** For each class, the sides that it is on, in rising order. */
  final int[][] sides;
  /** A factor for the cost of each of those cells. */
  final double[][] weights;
  /** Each class's total with every cell at its least cost. */
  final long[] floor;
  /** The greatest excess of a cell of weight 1: of a -1, and of a +1. */
  final double[] ranges;
  /** Totals this close are tied. */
  final long tolerance;
  /** Whether the totals cannot settle a tie, which is then left to the caller. */
  final boolean leavesTies;
  /** Whether an answer's prices depend on the lowest bit of its number alone. */
  final boolean hard;

  /** The weights are those of all the classes, end to end. */
  public Costs(int columnCount, int[][] sides, double[] weights, double[] floor, double[] ranges,
      long tolerance, boolean leavesTies, boolean hard) {
    classCount = sides.length;
    this.columnCount = columnCount;
    this.sides = sides;
    this.weights = new double[classCount][];
    for (int c = 0, at = 0; c < classCount; at += sides[c++].length) {
      this.weights[c] = Arrays.copyOfRange(weights, at, at + sides[c].length);
    }
    this.floor = Arrays.stream(floor).mapToLong(Costs::units).toArray();
    this.ranges = ranges;
    this.tolerance = tolerance;
    this.leavesTies = leavesTies;
    this.hard = hard;
  }

  /** The greatest excess of a cell. A cell with a span is live: its column is worth asking. */
  long span(int side, double weight) {
    return units(ranges[side & 1] * weight);
  }

  /** The nearest whole number, as NumPy rounds. */
  static long units(double cost) {
    return (long) Math.rint(cost);
  }
}
