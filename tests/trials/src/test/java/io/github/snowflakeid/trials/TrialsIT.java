package io.github.snowflakeid.trials;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.Layout;
import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.FakeClock;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shipped jar in real JVMs, with real clocks, crashes and files. The child checks order. */
class TrialsIT {
  private static final String ISSUER = Issuer.class.getName();
  private static final Layout TWITTER = Layout.of("twitter");

  @TempDir Path folder;

  private record Sample(long before, long id, long after) {
    static Sample of(String line) {
      long[] numbers = numbers(line);
      return new Sample(numbers[0], numbers[1], numbers[2]);
    }

    /** How far the ID's time is outside the two readings of the clock: above 0 if it is ahead. */
    long lead() {
      long millis = TWITTER.decode(id).instant().toEpochMilli();
      return millis - Math.max(before, Math.min(millis, after));
    }
  }

  private static long[] numbers(String line) {
    return Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
  }

  private static String ask(Child child, String command) {
    int answered = child.lines().size();
    child.send(command);
    return child.until(c -> c.lines().size() > answered).lines().get(answered);
  }

  private Jvm jvm() {
    return Jvm.in(folder).classPath(Machine.jar("annotations"), Machine.locationOf(Issuer.class));
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void clockStepsCauseNoExceptionAndNoStall(int jdk) {
    FakeClock clock = new FakeClock(folder.resolve("clock"));
    try (Child child = clock.drive(jvm().jdk(jdk).setting("node", 7)).start(ISSUER)) {
      ask(child, "burst");
      // A caller who waited for the clock would not answer within the hour.
      for (String offset : List.of("-PT0.016S", "-PT3S", "-PT1H")) {
        clock.offset(Duration.parse(offset));
        ask(child, "burst");
      }
      assertThat(Sample.of(ask(child, "one")).lead()).isGreaterThan(3_000_000);
      clock.offset(Duration.ofDays(365));
      long[] nextYear = numbers(ask(child, "burst"));
      assertThat(TWITTER.decode(nextYear[1]).instant().toEpochMilli() - System.currentTimeMillis())
          .isGreaterThan(Duration.ofDays(364).toMillis());
      clock.offset(Duration.ZERO);
      assertThat(numbers(ask(child, "burst"))[0]).isGreaterThan(nextYear[1]);
      assertThat(child.err()).contains("ahead of the clock").doesNotContain("Exception");
    }
  }

  @Test
  void restartAfterKillWithClockSetBackIssuesNothingTwice() {
    FakeClock clock = new FakeClock(folder.resolve("clock"));
    long last = 0;
    for (String offset : List.of("PT0S", "-PT0.5S", "-PT3S", "-PT1H")) {
      clock.offset(Duration.parse(offset));
      try (Child child = clock.drive(jvm().setting("node", 7)).start(ISSUER)) {
        assertThat(numbers(ask(child, "burst"))[0] >> 12).isGreaterThan(last >> 12);
        last = numbers(ask(child, "burst"))[1];
      }
    }
  }

  @Test
  void jvmsAndClassLoadersOnOneNodeShareNoTick() {
    List<Child> children =
        Stream.generate(
                () -> jvm().setting("node", 7).setting("timeout", "1m").start(ISSUER, "loaders"))
            .limit(4)
            .toList();
    try {
      List<String> ticks =
          children.stream()
              .flatMap(child -> Arrays.stream(child.succeeded().out().strip().split("[ ,]")))
              .toList();
      assertThat(ticks).hasSizeGreaterThan(8 * 700).doesNotHaveDuplicates();
    } finally {
      children.forEach(Child::close);
    }
  }

  @Test
  void shortRunsUseUpNoNodesAndTimeDoesNotRunAway() {
    Set<Long> ticks = new HashSet<>();
    for (int run = 0; run < 200; run++) {
      // One fixed node for a hundred runs, then a choice of only four.
      Jvm jvm = jvm().setting("store", "file:" + folder).setting("node", run < 100 ? "0" : "0-3");
      try (Child child = run % 2 == 0 ? jvm.start(ISSUER) : jvm.run(ISSUER, "one").succeeded()) {
        Sample sample = Sample.of(run % 2 == 0 ? ask(child, "one") : child.lines().get(0));
        assertThat(ticks.add(sample.id() >> 12)).as("a new tick and node in run %d", run).isTrue();
        assertThat(sample.lead()).as("the lead in run %d", run).isLessThan(2500);
      }
    }
  }

  @Test
  void ordersSpreadOverShardsWithTrueTimestampsAlsoAfterIdling() {
    List<String> lines =
        jvm().setting("node", 7).run(ISSUER, "pairs", "burst", "idle", "one").succeeded().lines();
    List<Sample> orders = Arrays.stream(lines.get(0).split(",")).map(Sample::of).toList();
    for (int shards : new int[] {8, 16}) {
      int[] counts = new int[shards];
      orders.forEach(order -> counts[(int) (order.id() % shards)]++);
      // Six standard deviations.
      double mean = (double) orders.size() / shards;
      assertThat(Arrays.stream(counts))
          .allMatch(count -> Math.abs(count - mean) < 6 * Math.sqrt(mean));
    }
    assertThat(orders).allMatch(order -> Math.abs(order.lead()) <= 2);
    assertThat(Sample.of(lines.get(3)).lead()).isBetween(-2L, 2L);
  }

  @Test
  void hundredThousandVirtualThreadsAllGetNumbersFromSmallBlocks() {
    Jvm jvm = jvm().jdk(25).setting("strategy", "segment").setting("block", 100);
    assertThat(jvm.setting("timeout", "1m").run(ISSUER, "virtual-crowd").succeeded().lines())
        .containsExactly("100000");
  }

  @Test
  void interruptedVirtualThreadsGetDistinctIdsAndKeepTheirFlag() {
    assertThat(jvm().jdk(25).setting("timeout", "1m").run(ISSUER, "virtual").succeeded().lines())
        .containsExactly("10000");
  }

  @Test
  void noSettingWorksWithOneWarningInAFolderThatOnlyItsOwnerCanOpen() throws IOException {
    Child child = jvm().run(ISSUER, "one", "burst").succeeded();
    Path state = folder.resolve("state/snowflakeid");
    assertThat(child.err().lines().filter(line -> line.contains("WARNING")))
        .singleElement()
        .asString()
        .contains(state.toString(), "can clash");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
        .isEqualTo("rwx------");
  }

  @Test
  void startWithNothingToSayLoadsNoLogger() {
    Child child =
        jvm()
            .variable("SNOWFLAKEID_NODE", " 007 ")
            .variable("SNOWFLAKEID_STORE", "file:" + folder)
            .variable("KUBERNETES_SERVICE_HOST", "x")
            .options("-verbose:class")
            .run(ISSUER, "one")
            .succeeded();
    assertThat(child.err()).isEmpty();
    assertThat(child.lines()).noneMatch(line -> line.contains("java.util.logging"));
    assertThat(child.lines().stream().filter(line -> !line.startsWith("[")).map(Sample::of))
        .singleElement()
        .matches(sample -> TWITTER.decode(sample.id()).node() == 7);
  }

  /** A kill keeps the page cache, so only the system calls show what would outlast a power cut. */
  @Test
  void markIsSyncedRenamedAndItsFolderSyncedBeforeItsIdIsIssued() throws IOException {
    Path store = Files.createDirectory(folder.resolve("store"));
    Path trace = folder.resolve("trace");
    List<String> command =
        List.of(
            Machine.program("strace", "STRACE_HOME").toString(),
            "-fy",
            "-o" + trace,
            "-etrace=fsync,rename,renameat,renameat2,write",
            System.getProperty("java.home") + "/bin/java",
            "-cp",
            Machine.jar("annotations") + File.pathSeparator + Machine.locationOf(Issuer.class),
            "-Dsnowflakeid.store=file:" + store,
            "-Dsnowflakeid.strategy=segment",
            "-Dsnowflakeid.block=1",
            ISSUER,
            "one");
    Child.start(folder, Map.of(), command).await().succeeded();
    String oneWrite =
        "write\\(\\d+<\\S+/marks.new>.*fsync\\(\\d+<\\S+/marks.new>.*rename.*fsync\\(\\d+<\\S+/store>.*";
    assertThat(trace)
        .content()
        .as("the definition, the mark, and then the ID")
        .containsPattern("(?s)" + oneWrite + oneWrite + "write\\(1<");
  }

  @Test
  void orchestratorWithNeitherStoreNorNodeGetsNoId() {
    Child child = jvm().variable("KUBERNETES_SERVICE_HOST", "x").run(ISSUER, "one");
    assertThat(child.exitCode()).isNotZero();
    assertThat(child.out()).isEmpty();
    assertThat(child.err())
        .contains("KUBERNETES_SERVICE_HOST", "snowflakeid.store", "snowflakeid.node");
    assertThat(folder.resolve("state")).doesNotExist();
  }
}
