package io.github.snowflakeid.soak;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.FakeClock;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Server;
import io.github.snowflakeid.rigs.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Three JVMs under load through clock steps and an outage. docs/deployment.md has the method. */
public final class Soak {
  private static final long SECOND = 1_000_000_000;
  private static final int JVMS = 3;
  private static final int RATE = 100_000;

  /** Offsets in milliseconds. From one to the next is a step of 16 ms to 3 s, either way. */
  private static final int[] OFFSETS = {1500, -1500, -1484, 1000, 984, -1500, 1500, 0};

  private static final Map<String, Supplier<Server>> STORES =
      new TreeMap<>(
          Map.of(
              "postgresql", Servers::postgres,
              "mysql", Servers::mysql,
              "mariadb", Servers::mariadb,
              "h2", Servers::h2,
              "redis", Servers::redis,
              "zookeeper", Servers::zookeeper));

  private final Server server;
  private final List<Child> loads = new ArrayList<>();
  private final List<FakeClock> clocks = new ArrayList<>();
  private long wentDown;
  private long cameBack;

  private Soak(Server server) {
    this.server = server;
  }

  public static void main(String[] arguments) throws Exception {
    String line = String.join(" ", arguments).toLowerCase(Locale.ROOT);
    if (!line.matches("(" + String.join("|", STORES.keySet()) + ")( \\d{2,3} \\d{1,3})?")) {
      usage();
    }
    long seconds = arguments.length > 1 ? Long.parseLong(arguments[1]) : 300;
    long outage = arguments.length > 1 ? Long.parseLong(arguments[2]) : 60;
    if (outage * 3 > seconds) {
      usage();
    }
    String store = arguments[0].toLowerCase(Locale.ROOT);
    boolean passed;
    try (Server server = STORES.get(store).get()) {
      Soak soak = new Soak(server);
      try {
        soak.start();
        soak.run(seconds * SECOND, outage * SECOND);
        passed = soak.report(store);
      } finally {
        soak.loads.forEach(Child::close);
      }
    }
    System.exit(passed ? 0 : 1);
  }

  private static void usage() {
    System.err.println(
        "Usage: Soak "
            + String.join("|", STORES.keySet())
            + " [SECONDS OUTAGE_SECONDS], with 10 to 999 seconds and an outage of at most a third of them");
    System.exit(2);
  }

  private void start() {
    for (int i = 0; i < JVMS; i++) {
      FakeClock clock = new FakeClock(server.folder().resolve("clock" + i));
      clocks.add(clock);
      loads.add(
          clock
              .drive(Jvm.in(server.folder()))
              // Otherwise every reading of the clock would read the file.
              .variable("FAKETIME_NO_CACHE", "0")
              .variable("FAKETIME_CACHE_DURATION", "1")
              .options("-Xmx128m", "-cp", Servers.classPath())
              .setting("store", server.url())
              .setting("generator.numbers.strategy", "segment")
              .start(
                  Load.class.getName(),
                  "" + (RATE + JVMS - 1) / JVMS,
                  "snowflake" + i,
                  "segment" + i));
      loads.get(i).until(load -> load.lines().contains("ready"));
    }
  }

  private void run(long duration, long outage) throws InterruptedException {
    loads.forEach(load -> load.send(""));
    long began = System.nanoTime();
    // Every clock goes through all offsets, each from another start, and ends true.
    for (int step = 1; step <= OFFSETS.length; step++) {
      sleepUntil(began + duration * 2 / 5 * step / OFFSETS.length);
      for (int i = 0; i < JVMS; i++) {
        int offset =
            step == OFFSETS.length ? 0 : OFFSETS[(step - 1 + 2 * i) % (OFFSETS.length - 1)];
        clocks.get(i).offset(Duration.ofMillis(offset));
      }
    }
    sleepUntil(began + duration / 2);
    wentDown = System.nanoTime();
    server.kill();
    sleepUntil(wentDown + outage);
    server.start();
    cameBack = System.nanoTime();
    sleepUntil(began + duration);
    loads.forEach(load -> load.send(""));
    loads.forEach(Child::succeeded);
  }

  private boolean report(String store) throws IOException {
    Outcome snowflakes = new Outcome(files("snowflake"));
    Outcome segments = new Outcome(files("segment"));
    long duplicates = snowflakes.ids.duplicates() + segments.ids.duplicates();
    String trueAgain =
        snowflakes.stale > 0
            ? "never"
            : snowflakes.lastTurnedTrue < wentDown
                ? "never stale"
                : seconds(Math.max(snowflakes.lastTurnedTrue - cameBack, 0));
    String segmentsLasted =
        segments.failures.stream()
            .min(Long::compare)
            .map(at -> seconds(at - wentDown))
            .orElse("no failed call");
    System.out.println(
        "| store | IDs | outage | failed calls | duplicates | p99.99 | maximum | true timestamps after | segments lasted |");
    System.out.println("| --- ".repeat(9) + "|");
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %s | %d | %d | %,d us | %.0f ms | %s | %s |%n",
        store,
        snowflakes.ids.count(),
        seconds(cameBack - wentDown),
        snowflakes.failures.size(),
        duplicates,
        snowflakes.percentileMicros(0.9999),
        snowflakes.slowest / 1e6,
        trueAgain,
        segmentsLasted);
    return snowflakes.failures.isEmpty() && duplicates == 0 && snowflakes.stale == 0;
  }

  private List<Path> files(String strategy) {
    return IntStream.range(0, JVMS).mapToObj(i -> server.folder().resolve(strategy + i)).toList();
  }

  private static String seconds(long nanos) {
    return String.format(Locale.ROOT, "%.1f s", nanos / 1e9);
  }

  private static void sleepUntil(long time) throws InterruptedException {
    NANOSECONDS.sleep(time - System.nanoTime());
  }
}
