package weka.classifiers.meta.quickecoc;

import java.util.Arrays;
import java.util.stream.IntStream;
import wekaecoc.quick.Costs;
import wekaecoc.quick.Layout;
import wekaecoc.quick.Race;

/**
 * Hamming or likelihood decoding, in full or with early stopping (Park and Fuernkranz). As in the
 * Python package, costs are whole numbers of a small unit, so that their sums are exact.
 */
public final class Decoder {
  /** The dichotomizers' answers for one row. */
  public interface Outputs {
    /** A column's probability of +1. */
    double ask(int column) throws Exception;
  }

  /** The mean lead is taken over at most this many classes, evenly spaced. */
  public static final int MOST_LEADS = 250;
  /** The kernel has room for a total and a class number up to this many classes. */
  private static final int MOST_CLASSES_TO_STOP_EARLY = 1024;

  private final int classCount;
  private final int columnCount;
  /** The classes that can win. All other arrays are indexed by places in this one. */
  private final int[] candidates;
  /** For each candidate's non-zero cells: twice the column, plus 1 for a +1. */
  private final int[][] sides;

  /** The least probability of a side under likelihood decoding, and 0 under Hamming decoding. */
  private final double floor;
  private final double unit;
  /** Distances this close are tied, since rounding cannot tell them apart. */
  private final long tolerance;
  /** Each candidate's distance with every cell at its least cost. */
  private final double[] least;
  /** For the current row, what each side costs above its least. */
  private final double[] prices;

  private final double temperature;
  private Race race;

  /**
   * @param scale the logit by which a class leads its rivals if the outputs are its codeword
   * @param leaders how many classes that lead is measured on
   */
  public Decoder(Code code, int[] candidates, double floor, double scale, int leaders) {
    this.candidates = candidates;
    this.floor = floor;
    classCount = code.columns[0].length;
    columnCount = code.columns.length;
    double greatestSum = 4 * cost(0) * columnCount;
    unit = isHamming() ? 0.5 : Math.scalb(1.0, Math.getExponent(greatestSum) + 1 - 53);
    tolerance = isHamming() ? 0 : 2L * columnCount;
    prices = new double[2 * columnCount];
    sides = new int[candidates.length][];
    least = new double[candidates.length];
    for (int c = 0; c < candidates.length; c++) {
      int own = candidates[c];
      sides[c] = IntStream.range(0, columnCount)
                     .filter(j -> code.columns[j][own] != 0)
                     .map(j -> 2 * j + (code.columns[j][own] > 0 ? 1 : 0))
                     .toArray();
      // Under Hamming decoding a zero cell costs a half, which is one unit.
      least[c] =
          isHamming() ? columnCount - sides[c].length : sides[c].length * Math.rint(cost(1) / unit);
    }
    double lead = meanLead(code, Math.min(leaders, candidates.length));
    temperature = lead > 0 ? lead / scale : 1;
  }

  /** The floor of `likelihood` or `likelihood:FLOOR`, or 0 for `hamming`. */
  public static double floorOf(String spec) {
    if (spec.equals("hamming")) {
      return 0;
    }
    Code.require(spec.matches("likelihood(:\\d*\\.?\\d+(e-?\\d+)?)?"),
        "QuickECOC has no decoder '" + spec + "'; choose hamming or likelihood[:FLOOR]");
    double floor = spec.contains(":") ? Double.parseDouble(spec.split(":")[1]) : 0.01;
    Code.require(0 < floor && floor < 0.5, "the floor must be above 0 and below 0.5");
    return floor;
  }

  /** The scale of a new model's probabilities, as in the Python package. */
  public static double defaultScale(int classes) {
    return Math.log(99) + 0.6 * Math.pow(Math.log(Math.max(1, classes - 1)), 2);
  }

  private boolean isHamming() {
    return floor == 0;
  }

  /** What a non-zero cell costs, for this probability of its side. */
  private double cost(double q) {
    return isHamming() ? 1 - q : -Math.log(floor + (1 - 2 * floor) * q);
  }

  private void price(int column, double output) {
    double p = !isHamming() ? output : output > 0.5 ? 1 : 0;
    prices[2 * column] = Math.rint((cost(1 - p) - cost(1)) / unit);
    prices[2 * column + 1] = Math.rint((cost(p) - cost(1)) / unit);
  }

  private double[] distances() {
    double[] distances = least.clone();
    for (int c = 0; c < candidates.length; c++) {
      for (int side : sides[c]) {
        distances[c] += prices[side];
      }
    }
    return distances;
  }

  /** How far a rival is behind a class whose codeword is answered, with a half on zero cells. */
  private double meanLead(Code code, int leaders) {
    double sum = 0;
    for (long leader = 0; leader < leaders; leader++) {
      int c = (int) (leader * candidates.length / leaders);
      for (int j = 0; j < columnCount; j++) {
        price(j, (code.columns[j][candidates[c]] + 1) / 2.0);
      }
      double[] distances = distances();
      sum += Arrays.stream(distances).map(distance -> distance - distances[c]).sum();
    }
    return sum / Math.max(1, leaders * (candidates.length - 1.0));
  }

  /** Evaluates every column, and gives each class's probability: softmax(-distance / T). */
  public double[] inFull(Outputs outputs) throws Exception {
    for (int j = 0; j < columnCount; j++) {
      price(j, outputs.ask(j));
    }
    double[] distances = distances();
    double nearest = Arrays.stream(distances).min().getAsDouble();
    double[] odds =
        Arrays.stream(distances)
            .map(d -> d - nearest <= tolerance ? 1 : Math.exp((nearest - d) / temperature))
            .toArray();
    double sum = Arrays.stream(odds).sum();
    double[] probabilities = new double[classCount];
    for (int c = 0; c < candidates.length; c++) {
      probabilities[candidates[c]] = odds[c] / sum;
    }
    return probabilities;
  }

  /** Whether there is anything to race, and the kernel has room for it. */
  public boolean canStopEarly() {
    boolean fits = isHamming() || candidates.length <= MOST_CLASSES_TO_STOP_EARLY;
    return fits && columnCount > 1 && candidates.length > 1;
  }

  /** The nearest class, and the lowest of several, from as few columns as QuickECOC needs. */
  public int stoppingEarly(Outputs outputs) throws Exception {
    double range = (cost(0) - cost(1)) / unit;
    if (race == null) {
      double[] weights =
          Arrays.stream(sides).flatMapToInt(Arrays::stream).mapToDouble(s -> 1).toArray();
      Costs costs = new Costs(columnCount, sides, weights, least, new double[] {range, range},
          tolerance, false, isHamming());
      // Hamming decoding has two answers to price. Otherwise each column's answer has its own.
      double[] byAnswer = isHamming() ? new double[] {0, range, range, 0} : prices;
      race = Layout.of(costs).newRaces(1, byAnswer, Double.POSITIVE_INFINITY)[0];
    }
    boolean running = race.start();
    while (running) {
      int column = race.column();
      double output = outputs.ask(column);
      price(column, output);
      running = race.advance(!isHamming() ? column : output > 0.5 ? 1 : 0);
    }
    return candidates[race.result()];
  }
}
