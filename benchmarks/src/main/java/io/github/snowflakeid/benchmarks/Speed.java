package io.github.snowflakeid.benchmarks;

import static io.github.snowflakeid.benchmarks.Table.times;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** The sections that JMH measures. */
final class Speed {
  private static final int[] THREADS = {1, 2, 16};
  private static final int TURNS = 9;

  private Speed() {}

  static String rates() throws RunnerException, IOException {
    List<Jmh> runs = new ArrayList<>();
    for (int threads : THREADS) {
      runs.add(
          Jmh.run(
              Jmh.options(NumberBenchmark.class, ObjectBenchmark.class)
                  .threads(threads)
                  .addProfiler(GCProfiler.class)));
    }
    Table rates =
        new Table("millions a second", "1 thread", "2 threads", "16 threads", "bytes each");
    for (String name : runs.get(0).results().keySet()) {
      rates.row(
          label(name),
          runs.get(0).median(name),
          runs.get(1).median(name),
          runs.get(2).median(name),
          runs.get(0).bytesPerCall(name));
    }
    Table ratios = new Table("ratio of rates", "1 thread", "2 threads", "16 threads");
    ratio(
        ratios,
        runs,
        "20 sequence bits to the best peer",
        "ours-wide",
        "cosid-wide",
        "tsid-wide",
        "hutool");
    ratio(ratios, runs, "20 sequence bits to the floor", "ours-wide", "floor");
    ratio(ratios, runs, "segments to CosId's chain", "ours-segment", "cosid-segment");
    ratio(ratios, runs, "segments to the floor", "ours-segment", "floor");
    ratio(ratios, runs, "UUIDv7 to java-uuid-generator's best", "ours-uuid", "jug", "jug-random");
    chart(runs);
    return rates.toString() + ratios;
  }

  /** The two differ by less than forks do, so they take turns over many of them. */
  static String woven() throws RunnerException {
    Table table =
        new Table(
            "threads", label("woven"), label("by-hand"), "time, woven to by hand", "bytes more");
    for (int threads : THREADS) {
      double[] woven = new double[TURNS];
      double[] byHand = new double[TURNS];
      double bytes = 0;
      for (int i = 0; i < TURNS; i++) {
        Jmh run =
            Jmh.run(
                Jmh.options(ObjectBenchmark.class)
                    .param("contender", "woven", "by-hand")
                    .forks(1)
                    .threads(threads)
                    .addProfiler(GCProfiler.class));
        woven[i] = run.median("woven");
        byHand[i] = run.median("by-hand");
        bytes = Math.max(bytes, run.bytesPerCall("woven") - run.bytesPerCall("by-hand"));
      }
      double ours = Table.median(woven);
      double plain = Table.median(byHand);
      table.row(threads, ours, plain, times(plain / ours), bytes);
    }
    return table.toString();
  }

  static String latency() throws RunnerException {
    Table table = new Table("nanoseconds a call", "threads", "p50", "p99", "p99.9", "p99.99");
    for (int threads : THREADS) {
      Jmh numbers =
          sample(NumberBenchmark.class, threads, "floor", "ours-wide", "cosid-wide", "tsid-wide");
      for (Jmh run : List.of(numbers, sample(ObjectBenchmark.class, threads, "woven"))) {
        for (String name : run.results().keySet()) {
          table.row(
              label(name),
              threads,
              run.median(name),
              run.percentile(name, 99),
              run.percentile(name, 99.9),
              run.percentile(name, 99.99));
        }
      }
    }
    return table.toString();
  }

  static String burst() throws RunnerException {
    Jmh run =
        Jmh.run(
            Jmh.options(BurstBenchmark.class)
                .mode(Mode.SingleShotTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .forks(1)
                .warmupIterations(30)
                .measurementIterations(60));
    Table table = new Table("100,000 IDs after a pause", "median ms", "p90 ms", "median to ours");
    for (String name : run.results().keySet()) {
      table.row(
          label(name),
          run.median(name),
          run.percentile(name, 90),
          times(run.median(name) / run.median("ours-twitter")));
    }
    return table.toString();
  }

  static String names() throws RunnerException {
    Table table =
        new Table(
            "names used in turn", "Snowflake, millions a second", "segments, millions a second");
    for (String count : List.of("1", "10", "100", "1000")) {
      Jmh run =
          Jmh.run(
              Jmh.options(NamesBenchmark.class).param("count", count).forks(1).warmupIterations(8));
      table.row(count, run.median("snowflake"), run.median("segment"));
    }
    return table.toString();
  }

  static String virtualThreads() throws RunnerException {
    ChainedOptionsBuilder options = Jmh.options(VirtualThreadsBenchmark.class).forks(1);
    if (Runtime.version().feature() < 21) {
      String home = System.getenv("JDK25_HOME");
      if (home == null) {
        return "Virtual threads were skipped: set JDK25_HOME.\n";
      }
      options.jvm(Path.of(home, "bin/java").toString());
    }
    Jmh run = Jmh.run(options);
    Table table = new Table("10,000 virtual threads", "millions a second");
    run.results().keySet().forEach(name -> table.row(label(name), run.median(name)));
    return table.toString();
  }

  private static Jmh sample(Class<?> benchmark, int threads, String... names)
      throws RunnerException {
    return Jmh.run(
        Jmh.options(benchmark)
            .param("contender", names)
            .mode(Mode.SampleTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .threads(threads));
  }

  private static void ratio(
      Table table, List<Jmh> runs, String title, String ours, String... peers) {
    List<Object> cells = new ArrayList<>(List.of(title));
    for (Jmh run : runs) {
      cells.add(
          times(
              run.median(ours)
                  / Arrays.stream(peers).mapToDouble(run::median).max().orElseThrow()));
    }
    table.row(cells.toArray());
  }

  private static void chart(List<Jmh> runs) throws IOException {
    List<String> names =
        List.of(
            "floor",
            "ours-wide",
            "cosid-wide",
            "tsid-wide",
            "ours-twitter",
            "hutool",
            "ours-segment",
            "cosid-segment",
            "ours-uuid",
            "jug");
    Map<String, Map<String, Double>> panels = new LinkedHashMap<>();
    for (int i = 0; i < 2; i++) {
      Map<String, Double> rates = new LinkedHashMap<>();
      for (String name : names) {
        rates.put(label(name), runs.get(i).median(name));
      }
      panels.put("Millions a second, " + (i == 0 ? "1 thread" : "2 threads"), rates);
    }
    Files.writeString(
        Scratch.RESULTS.resolve("rates.svg"),
        Chart.draw(names.stream().map(Speed::label).toList(), panels));
  }

  private static String label(String contender) {
    return switch (contender) {
      case "floor" -> "AtomicLong add (the floor)";
      case "ours-wide" -> "snowflakeid, 20 sequence bits";
      case "cosid-wide" -> "CosId, 20 sequence bits";
      case "tsid-wide" -> "TSID, 20 counter bits";
      case "ours-twitter" -> "snowflakeid, twitter layout";
      case "cosid-twitter" -> "CosId, 12 sequence bits";
      case "tsid-twitter" -> "TSID, 12 counter bits";
      case "hutool" -> "Hutool";
      case "ours-segment" -> "snowflakeid, segments on a file";
      case "cosid-segment" -> "CosId chain, in memory";
      case "woven" -> "woven `new Order()`";
      case "by-hand" -> "`new Order(SnowflakeIds.next())`";
      case "ours-uuid" -> "snowflakeid, UUIDv7";
      case "jug" -> "java-uuid-generator, v7 counting";
      case "jug-random" -> "java-uuid-generator, v7 random";
      case "random-uuid" -> "`UUID.randomUUID()`";
      default -> throw new IllegalArgumentException(contender);
    };
  }
}
