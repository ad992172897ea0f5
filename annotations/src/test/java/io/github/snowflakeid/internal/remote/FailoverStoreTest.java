package io.github.snowflakeid.internal.remote;

import static io.github.snowflakeid.store.Store.SEGMENTS;
import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.settings;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.remote.MarkServer.LineageChanged;
import io.github.snowflakeid.internal.remote.MarkServer.Rewrite;
import io.github.snowflakeid.internal.stores.BatchStore;
import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.testing.LaggingServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailoverStoreTest {
  private static final String LAYOUT = "time:41,node:10,sequence:12,epoch:0,tick:1";
  private static final long YEAR = 365 * 86_400_000L;

  private final LaggingServer server = new LaggingServer(1_800_000_000_000L);
  private final List<String> log = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9})
  void fleetSkipsOnceWhereverARivalComesBetweenOrTheFirstProcessDies(int request) {
    for (boolean dies : List.of(false, true)) {
      String name = "dies: " + dies;
      long lost = loseABlock(name);
      AtomicInteger requests = new AtomicInteger();
      server.beforeRequest =
          () -> {
            if (requests.incrementAndGet() == request) {
              if (dies) {
                throw StoreException.unavailable("It has died.");
              }
              assertThat(process().add(name, 10)).isGreaterThan(lost + 90_000);
            }
          };
      try {
        assertThat(process().add(name, 10)).isGreaterThan(lost + 90_000);
        assertThat(dies).as("a request too many").isFalse();
      } catch (StoreException died) {
        assertThat(dies).isTrue();
      }
      assertThat(process().add(name, 10)).isBetween(lost + 90_000, lost + 150_000);
    }
    assertThat(log).isNotEmpty().allMatch(line -> line.contains("failover"));
  }

  @Test
  void counterThatTheStandbyLacksStartsAtTheGapForTenMinutes() {
    loseABlock("known");
    assertThat(process().add("blocks", 10)).isEqualTo(100_010);
    assertThat(process().add("tickets", 1)).isEqualTo(1_001);
    assertThat(process("store-failover-gap", " 77 ").add("small", 1)).isEqualTo(78);
    Increment serial = new Increment(BatchStore.SERIAL_PREFIX + "a", 10, 0, 30_000);
    assertThat(process().addAll(List.of(serial)).get(0).mark()).isEqualTo(1_010);
    server.pass(600_000);
    assertThat(process().add("new", 10)).isEqualTo(10);
    assertThat(process().add("known", 10)).as("however late its first use").isGreaterThan(100_000);
  }

  @Test
  void counterWhoseRaiseToItsStartWasLostSkipsAboveThatStart() {
    process().add("older", 10);
    loseABlock("known");
    for (String name : List.of("older", "lacking")) {
      Increment fromItsStart = new Increment(name, 10, 0, 30_000, 5_000_000);
      assertThat(process().addAll(List.of(fromItsStart)).get(0).mark())
          .isBetween(5_100_010L, 5_150_000L);
    }
  }

  @Test
  void secondFailoverThatLostTheFirstSkipGoesFurtherEvenWhenIdle() {
    loseABlock("n");
    long first = process().add("n", 100);
    server.pass(3_000);
    server.failOver(3_001, "third");
    assertThat(process().add("n", 100) - 100).isGreaterThan(first);
  }

  @ParameterizedTest
  @ValueSource(strings = {"100000", "off"})
  void idleCounterWhoseLateSkipIsLostGoesFurtherWithOrWithoutARecord(String firstGap) {
    process("store-failover-gap", firstGap).add("idle", 10);
    server.pass(YEAR);
    loseABlock("busy");
    process().add("busy", 10);
    server.pass(YEAR);
    long lost = process().add("idle", 100);
    server.failOver(1, "third");
    assertThat(process().add("idle", 100) - 100).isGreaterThan(lost + 90_000);
  }

  @Test
  void serialsOfPastDaysAreForgottenAndStillSkipOnlyOnce() {
    loseABlock("n");
    BatchStore store = process();
    IntToLongFunction next = day -> store.add(BatchStore.SERIAL_PREFIX + day, 1);
    IntStream.rangeClosed(0, 1000).mapToLong(next).forEach(n -> assertThat(n).isEqualTo(1_001));
    AtomicInteger requests = new AtomicInteger();
    server.beforeRequest = requests::incrementAndGet;
    assertThat(next.applyAsLong(1)).isEqualTo(1_002);
    assertThat(requests).hasValue(1);
    assertThat(next.applyAsLong(0)).isEqualTo(1_002);
    assertThat(requests).as("its record is read again").hasValueGreaterThan(2);
  }

  @Test
  void neitherSkipsNorRaisesCountAsDemand() {
    BatchStore raiser = process();
    raiser.compareAndSet(SEGMENTS, "n", raiser.add("n", 10), 1L << 50);
    for (int failovers = 1; failovers <= 5; failovers++) {
      assertThat(process().add("n", 10) - (1L << 50)).isLessThan(failovers * 110_000L);
      server.pass(1_000);
      server.failOver(0, "lineage " + failovers);
    }
  }

  @Test
  void runningProcessNoticesAnOldSnapshotOfTheSameServer() {
    BatchStore running = process();
    running.add("other", 10);
    running.compareAndSet(LAYOUT, "7", 0, server.millis);
    server.pass(1_000);
    running.compareAndSet(LAYOUT, "7", server.millis - 1_000, server.millis);
    long lost = process().add("other", 10);
    server.failOver(1, server.lineage);
    assertThat(running.compareAndSet(LAYOUT, "7", server.millis, server.millis + 1)).isFalse();
    assertThat(process().add("other", 10) - 10).isGreaterThan(lost);
    assertThat(log).hasSize(1);
  }

  @Test
  void runningProcessNoticesAStandbyThatMissedEverything() {
    BatchStore running = process();
    long lost = running.add("n", 5_000_000);
    server.failOver(1, "second");
    process().add("other", 1);
    assertThat(running.add("n", 10) - 10).isGreaterThan(lost);
  }

  @Test
  void processThatSleptThroughAFailoverAndBackJoinsTheNewEra() {
    BatchStore sleeper = process();
    sleeper.add("n", 10);
    long lost = loseABlock("n");
    process().add("other", 10);
    server.pass(10_000);
    server.failOver(0, "first");
    assertThat(sleeper.add("n", 10) - 10).isGreaterThan(lost);
  }

  @Test
  void floorCoversUnseenNodesAndOnlyANodeThatRanAheadGoesBeyondIt() {
    process().compareAndSet(LAYOUT, "7", 0, server.millis + YEAR);
    long ahead = server.millis + YEAR + 10_000;
    loseABlock("n");
    assertThat(process().readAll(LAYOUT)).as("reads change nothing").hasSize(1);
    BatchStore store = process();
    assertThat(store.compareAndSet(LAYOUT, "3", 0, server.millis + 100)).isFalse();
    assertThat(store.timeFloorMillis()).isEqualTo(server.millis + 35_000);
    assertThat(store.readAll(LAYOUT)).hasSize(1024).containsEntry("1023", store.timeFloorMillis());
    assertThat(store.compareAndSet(LAYOUT, "7", store.read(LAYOUT, "7"), ahead)).isFalse();
    assertThat(store.read(LAYOUT, "7")).isGreaterThan(ahead);
    server.pass(100_000);
    assertThat(store.readAll(LAYOUT)).as("once the floor is past").containsOnlyKeys("3", "7");
    assertThat(store.compareAndSet(LAYOUT, "4", 0, server.millis)).isTrue();
  }

  @Test
  void repairedNodeStaysRepairedAfterAFailover() {
    process().compareAndSet(LAYOUT, "7", 0, server.millis + YEAR);
    loseABlock("n");
    for (int failovers = 0; failovers < 2; failovers++) {
      process().compareAndSet(LAYOUT, "7", 0, 1);
      long ruined = process().read(LAYOUT, "7");
      long repaired = server.millis + 60_000 - failovers * 1_000L;
      assertThat(process().lower(LAYOUT, "7", ruined, repaired)).isTrue();
      process().compareAndSet(LAYOUT, "7", 0, 1);
      assertThat(process().read(LAYOUT, "7")).isEqualTo(repaired);
      server.pass(1);
      server.failOver(0, "lineage " + failovers);
    }
  }

  @Test
  void processWithAWrongClockRuinsNoOtherNode() {
    process(YEAR).compareAndSet(LAYOUT, "7", 0, server.millis + YEAR);
    loseABlock("n");
    BatchStore wrong = process(YEAR);
    wrong.add("n", 1);
    assertThat(wrong.timeFloorMillis() - server.millis).isBetween(0L, 120_000L);
  }

  @Test
  void floorCoversAProcessWhoseClockIsAhead() {
    process(20_000).compareAndSet(LAYOUT, "7", 0, server.millis + 50_000);
    loseABlock("n");
    BatchStore store = process();
    store.add("n", 1);
    assertThat(store.timeFloorMillis()).isGreaterThan(server.millis + 50_000);
  }

  @Test
  void withoutALineageOrWhenOffNothingIsRecordedOrSkipped() {
    process("store-failover-gap", "OFF").add("n", 10);
    server.lineage = MarkServer.UNKNOWN;
    assertThat(process().add("n", 10)).isEqualTo(20);
    assertThat(server.readRecords(List.of(Era.KEY)).texts()).isEqualTo(Map.of());
  }

  @Test
  void wrongGapAndNewerRecordAreRefused() throws LineageChanged {
    assertRefused(() -> process("store-failover-gap", "-5"), "store-failover-gap is -5", "off");
    server.rewriteRecords("first", List.of(new Rewrite(Era.KEY, null, "2 0 0 0 0 first")));
    assertRefused(() -> process().add("n", 1), "format 1", "Upgrade");
  }

  /** Fails over to a standby that has a counter but lacks its last block. Returns its lost mark. */
  private long loseABlock(String name) {
    process().add(name, 10);
    server.pass(1_000);
    long lost = process().add(name, 10);
    server.failOver(1, "after " + server.lineage);
    return lost;
  }

  private BatchStore process(String... options) {
    return process(0, options);
  }

  private BatchStore process(long clockError, String... options) {
    Platform clocks =
        new Platform() {
          @Override
          public long millis() {
            return server.millis + clockError;
          }

          @Override
          public long nanos() {
            return server.millis * 1_000_000;
          }
        };
    return new FailoverStore(server, settings("", "default", options), clocks, log::add);
  }
}
