package org.example.lib;

import java.util.Random;

/** A library with one generator for the whole JVM. */
public final class Dice {
  private static final Random SHARED = new Random();
  private static final long PAUSE_MILLISECONDS = 2;

  public static void seed() {
    SHARED.setSeed(1);
  }

  /** The pauses let any other thread take some of the numbers. */
  public static double roll() throws InterruptedException {
    double sum = 0;
    for (int i = 0; i < 4; i++) {
      Thread.sleep(PAUSE_MILLISECONDS);
      sum += SHARED.nextDouble();
    }
    return sum / 4;
  }
}
