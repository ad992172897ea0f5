package io.github.snowflakeid.benchmarks;

import static io.github.snowflakeid.benchmarks.Table.times;

import io.github.snowflakeid.IdGenerator;
import java.util.List;
import java.util.stream.DoubleStream;

/** Bursts of 100,000 IDs on the layouts with a short sequence, with one node and with sixteen. */
final class Widening {
  private static final int ROUNDS = 3;

  private Widening() {}

  static String bursts() {
    Table table = new Table("100,000 IDs, median ms", "`max-nodes=1`", "`max-nodes=16`", "ratio");
    for (String layout : List.of("js53", "sonyflake")) {
      Bursts one = measure(layout, 1);
      Bursts many = measure(layout, 16);
      table.row(layout + ", the first", one.first, many.first, times(one.first / many.first));
      table.row(layout + ", back to back", one.later, many.later, times(one.later / many.later));
    }
    return table.toString();
  }

  /** The first burst may borrow {@code max-lead}. The later ones find that spent. */
  private record Bursts(double first, double later) {}

  private static Bursts measure(String layout, int maxNodes) {
    double[] first = new double[ROUNDS];
    double[] later = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      try (IdGenerator generator = Scratch.onFile().layout(layout).maxNodes(maxNodes).build()) {
        generator.next();
        first[round] = burstMillis(generator);
        for (long end = System.nanoTime() + 1_000_000_000; System.nanoTime() < end; ) {
          burstMillis(generator);
        }
        later[round] =
            DoubleStream.generate(() -> burstMillis(generator))
                .limit(maxNodes)
                .average()
                .orElseThrow();
      }
    }
    return new Bursts(Table.median(first), Table.median(later));
  }

  private static double burstMillis(IdGenerator generator) {
    long began = System.nanoTime();
    for (int i = 0; i < 100_000; i++) {
      generator.next();
    }
    return (double) (System.nanoTime() - began) / 1e6;
  }
}
