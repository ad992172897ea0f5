package io.github.snowflakeid.soak;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.FakeClock;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Three JVMs under load through clock steps, and a restart or a failover of their store. They get
 * this JVM's {@code snowflakeid.} properties. docs/performance.md has the method.
 */
public final class Soak {
  static final String COUNTER = "numbers";

  private static final long SECOND = 1_000_000_000;
  private static final int JVMS = 3;
  private static final int RATE = 100_000;
  private static final Pattern ARGUMENTS =
      Pattern.compile("(\\w+ \\w+)(?: (\\d{2,4}) (\\d{1,3}))?");

  /** Offsets in milliseconds. From one to the next is a step of 16 ms to 3 s, either way. */
  private static final int[] OFFSETS = {1500, -1500, -1484, 1000, 984, -1500, 1500, 0};

  private final Fault fault;
  private final Path folder;
  private final List<Child> loads = new ArrayList<>();
  private final List<FakeClock> clocks = new ArrayList<>();
  private long wentDown;
  private long cameBack;

  private Soak(Fault fault, Path folder) {
    this.fault = fault;
    this.folder = folder;
  }

  public static void main(String[] arguments) throws Exception {
    Matcher line = ARGUMENTS.matcher(String.join(" ", arguments).toLowerCase(Locale.ROOT));
    if (!line.matches() || !Fault.exists(line.group(1))) {
      usage();
    }
    String name = line.group(1);
    boolean failover = name.endsWith("failover");
    long seconds = line.group(2) == null ? 300 : Long.parseLong(line.group(2));
    long faultSeconds = line.group(3) == null ? failover ? 10 : 60 : Long.parseLong(line.group(3));
    if (faultSeconds * 3 > seconds) {
      usage();
    }
    Soak soak = new Soak(Fault.start(name), Files.createTempDirectory("snowflakeid-soak"));
    boolean passed;
    try {
      soak.run(failover, seconds * SECOND, faultSeconds * SECOND);
      passed = soak.report(name);
    } finally {
      soak.loads.forEach(Child::close);
      soak.fault.stop().run();
    }
    if (passed) {
      soak.removeFolder();
    } else {
      System.err.println("The JVMs' logs are in " + soak.folder);
    }
    System.exit(passed ? 0 : 1);
  }

  private static void usage() {
    System.err.println(
        "Usage: Soak STORE FAULT [SECONDS FAULT_SECONDS], for one of: "
            + Fault.names()
            + ". FAULT_SECONDS is the outage before a restart, or the time for which the replica"
            + " misses writes before a failover. It is at most a third of SECONDS.");
    System.exit(2);
  }

  private void run(boolean failover, long durationNanos, long faultNanos)
      throws InterruptedException {
    List<Child> steady = Stream.generate(this::launch).limit(JVMS).toList();
    List<Child> visitors = Stream.generate(this::launch).limit(failover ? 2 : 0).toList();
    steady.forEach(load -> load.send(""));
    steady.forEach(Soak::awaitDrawing);
    long began = System.nanoTime();
    stepClocks(began, durationNanos * 2 / 5);
    if (!failover) {
      sleepUntil(began + durationNanos / 2);
    }
    // The time that a server takes to recover is added to the run.
    long leftNanos = began + durationNanos - System.nanoTime() - faultNanos;
    if (failover) {
      failOver(faultNanos, visitors.get(0), visitors.get(1));
    } else {
      breakFor(faultNanos);
    }
    sleepUntil(cameBack + leftNanos);
    steady.forEach(load -> load.send(""));
    steady.forEach(Child::succeeded);
  }

  private Child launch() {
    int number = loads.size();
    FakeClock clock = new FakeClock(folder.resolve("clock" + number));
    clocks.add(clock);
    Jvm jvm =
        clock
            .drive(Jvm.in(folder))
            // Otherwise every reading of the clock would read the file.
            .variable("FAKETIME_NO_CACHE", "0")
            .variable("FAKETIME_CACHE_DURATION", "1")
            .options("-Xmx128m", "-cp", Servers.classPath())
            .setting("store", fault.url())
            .setting("generator." + COUNTER + ".strategy", "segment");
    System.getProperties().stringPropertyNames().stream()
        .filter(key -> key.startsWith("snowflakeid."))
        .forEach(key -> jvm.options("-D" + key + "=" + System.getProperty(key)));
    String rate = "" + (RATE + JVMS - 1) / JVMS;
    Child load = jvm.start(Load.class.getName(), rate, "snowflake" + number, "segment" + number);
    loads.add(load);
    return load.until(child -> child.lines().contains("waiting"));
  }

  /** Every clock goes through all offsets, each from another start, and ends true. */
  private void stepClocks(long began, long durationNanos) throws InterruptedException {
    for (int step = 1; step <= OFFSETS.length; step++) {
      sleepUntil(began + durationNanos * step / OFFSETS.length);
      for (int i = 0; i < JVMS; i++) {
        int offset =
            step == OFFSETS.length ? 0 : OFFSETS[(step - 1 + 2 * i) % (OFFSETS.length - 1)];
        clocks.get(i).offset(Duration.ofMillis(offset));
      }
    }
  }

  /** The first visitor leaves reservations that nobody remembers, and the second knows of none. */
  private void failOver(long lagNanos, Child before, Child after) throws InterruptedException {
    fault.cutOff().run();
    long cutOffAt = System.nanoTime();
    visit(before);
    sleepUntil(cutOffAt + lagNanos);
    breakFor(0);
    visit(after);
  }

  private void breakFor(long outageNanos) throws InterruptedException {
    wentDown = System.nanoTime();
    fault.kill().run();
    sleepUntil(wentDown + outageNanos);
    fault.recover().run();
    cameBack = System.nanoTime();
  }

  private static void visit(Child visitor) throws InterruptedException {
    visitor.send("");
    awaitDrawing(visitor);
    NANOSECONDS.sleep(2 * SECOND);
    visitor.send("");
    visitor.succeeded();
  }

  private static void awaitDrawing(Child load) {
    load.until(child -> child.lines().contains("drawing"));
  }

  private boolean report(String name) throws IOException {
    Outcome snowflakes = new Outcome(files("snowflake", loads.size()));
    Outcome segments = new Outcome(files("segment", loads.size()));
    // A visitor ends too soon for the clock to catch up with a failover's skip.
    Outcome steady = new Outcome(files("snowflake", JVMS));
    long duplicates = snowflakes.ids.duplicates() + segments.ids.duplicates();
    String trueAgain =
        steady.off > 0 ? "never" : seconds(Math.max(steady.lastTurnedTrue, cameBack) - cameBack);
    String segmentsLasted =
        segments.failures.stream()
            .min(Long::compare)
            .map(at -> seconds(at - wentDown))
            .orElse("throughout");
    System.out.println(
        "| store | IDs | outage | failed calls | duplicates | p99.99 | maximum | true time after | segments lasted |");
    System.out.println("| --- ".repeat(9) + "|");
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %s | %,d | %,d | %,d us | %.0f ms | %s | %s |%n",
        name,
        snowflakes.ids.count(),
        seconds(cameBack - wentDown),
        snowflakes.failures.size(),
        duplicates,
        snowflakes.percentileMicros(0.9999),
        snowflakes.slowest / 1e6,
        trueAgain,
        segmentsLasted);
    return snowflakes.failures.isEmpty() && duplicates == 0 && steady.off == 0;
  }

  private List<Path> files(String strategy, int count) {
    return IntStream.range(0, count).mapToObj(i -> folder.resolve(strategy + i)).toList();
  }

  private void removeFolder() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }

  private static String seconds(long nanos) {
    return String.format(Locale.ROOT, "%.1f s", nanos / 1e9);
  }

  private static void sleepUntil(long time) throws InterruptedException {
    NANOSECONDS.sleep(time - System.nanoTime());
  }
}
