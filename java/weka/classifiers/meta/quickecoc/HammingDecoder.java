package weka.classifiers.meta.quickecoc;

import java.util.Arrays;
import java.util.stream.IntStream;
import wekaecoc.quick.Costs;
import wekaecoc.quick.Layout;
import wekaecoc.quick.Race;

/**
 * Hamming decoding, in full or with early stopping (Park and Fuernkranz). A zero cell costs a half
 * and a mismatch one. Distances are kept in halves, so that they are whole numbers.
 */
public final class HammingDecoder {
  /** The dichotomizers' answers for one row. */
  public interface Outputs {
    /** 1 if a column gives the row to its +1 side, and else 0. */
    int ask(int column) throws Exception;
  }

  /** Above this many classes, probabilities are sharper. */
  private static final int FEW_CLASSES = 40;
  /** The mean lead is then taken over at most this many classes, evenly spaced. */
  private static final int MOST_LEADS = 250;

  /** What a -1 cell and a +1 cell cost for an output of -1, and then for one of +1. */
  private static final double[] PRICES = {0, 2, 2, 0};

  private final int classCount;
  private final int columnCount;
  /** The classes that can win. All other arrays are indexed by places in this one. */
  private final int[] candidates;
  /** Candidates by columns. */
  private final byte[][] codewords;
  /** Each candidate's columns with a non-zero cell. */
  private final int[][] nonZero;
  /** In halves, as the distances are. */
  private final double temperature;

  private Race race;

  public HammingDecoder(Code code, int[] candidates, boolean scalesByClasses) {
    this.candidates = candidates;
    classCount = code.columns[0].length;
    columnCount = code.columns.length;
    codewords = new byte[candidates.length][columnCount];
    nonZero = new int[candidates.length][];
    for (int c = 0; c < candidates.length; c++) {
      byte[] codeword = codewords[c];
      for (int j = 0; j < columnCount; j++) {
        codeword[j] = code.columns[j][candidates[c]];
      }
      nonZero[c] = IntStream.range(0, columnCount).filter(j -> codeword[j] != 0).toArray();
    }
    int count = candidates.length;
    boolean many = scalesByClasses && count > FEW_CLASSES;
    double lead = meanLead(many ? Math.min(count, MOST_LEADS) : count);
    double logitsPerLead = many ? 12 + Math.log(count) : 6;
    temperature = lead > 0 ? lead / logitsPerLead : 1;
  }

  /** How far a rival is behind a class whose codeword is answered, with -1 on its zero cells. */
  private double meanLead(int leaders) {
    double sum = 0;
    for (long leader = 0; leader < leaders; leader++) {
      int c = (int) (leader * candidates.length / leaders);
      byte[] codeword = codewords[c];
      int[] distances =
          distances(IntStream.range(0, columnCount).map(j -> codeword[j] > 0 ? 1 : -1).toArray());
      sum += Arrays.stream(distances).asDoubleStream().sum()
          - (double) distances.length * distances[c];
    }
    return sum / Math.max(1, leaders * (candidates.length - 1.0));
  }

  private int[] distances(int[] sides) {
    int[] distances = zeroCells();
    for (int c = 0; c < candidates.length; c++) {
      for (int j : nonZero[c]) {
        distances[c] += codewords[c][j] == sides[j] ? 0 : 2;
      }
    }
    return distances;
  }

  private int[] zeroCells() {
    return Arrays.stream(nonZero).mapToInt(columns -> columnCount - columns.length).toArray();
  }

  /** Evaluates every column, and gives each class's probability: softmax(-distance / T). */
  public double[] inFull(Outputs outputs) throws Exception {
    int[] sides = new int[columnCount];
    for (int j = 0; j < columnCount; j++) {
      sides[j] = 2 * outputs.ask(j) - 1;
    }
    int[] distances = distances(sides);
    int least = Arrays.stream(distances).min().getAsInt();
    double[] odds =
        Arrays.stream(distances).mapToDouble(d -> Math.exp((least - d) / temperature)).toArray();
    double sum = Arrays.stream(odds).sum();
    double[] probabilities = new double[classCount];
    for (int c = 0; c < candidates.length; c++) {
      probabilities[candidates[c]] = odds[c] / sum;
    }
    return probabilities;
  }

  /** The nearest class, and the lowest of several, from as few columns as QuickECOC needs. */
  public int stoppingEarly(Outputs outputs) throws Exception {
    if (race == null) {
      race = Layout.of(costs()).newRaces(1, PRICES, Double.POSITIVE_INFINITY)[0];
    }
    boolean running = race.start();
    while (running) {
      running = race.advance(outputs.ask(race.column()));
    }
    return candidates[race.result()];
  }

  private Costs costs() {
    int[][] sides = new int[candidates.length][];
    for (int c = 0; c < candidates.length; c++) {
      byte[] codeword = codewords[c];
      sides[c] = Arrays.stream(nonZero[c]).map(j -> 2 * j + (codeword[j] > 0 ? 1 : 0)).toArray();
    }
    double[] weights =
        Arrays.stream(sides).flatMapToInt(Arrays::stream).mapToDouble(s -> 1).toArray();
    double[] floor = Arrays.stream(zeroCells()).asDoubleStream().toArray();
    return new Costs(columnCount, sides, weights, floor, new double[] {2, 2}, 0, false, true);
  }
}
