package io.github.snowflakeid.testing;

import static io.github.snowflakeid.store.Store.SEGMENTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIds;
import io.github.snowflakeid.internal.stores.BatchStore;
import io.github.snowflakeid.internal.stores.BatchStore.Added;
import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every store must do. A store's test extends this class. */
public abstract class StoreContract {
  protected static final String LAYOUT = "time:41,node:10,sequence:12,epoch:1288834974657,tick:1";

  private static final List<String> AWKWARD_NAMES =
      List.of(
          "a",
          "A",
          "á",
          "a b",
          "a/b",
          "a%2Fb",
          "a:b",
          "a_b",
          "a%",
          "*",
          ".",
          "..",
          "../../etc",
          "a\\b",
          "{a}",
          "'; DROP TABLE x; --",
          "\"$q\"",
          "订单",
          "😀",
          "😁",
          "😀".repeat(128),
          "x".repeat(128));

  protected final String namespace = UUID.randomUUID().toString();

  private final List<Store> opened = new ArrayList<>();

  /** Opens a new client of the same store. */
  protected abstract Store connect(String namespace);

  protected final Store open(String namespace) {
    Store store = connect(namespace);
    opened.add(store);
    return store;
  }

  @AfterEach
  void closeStores() {
    opened.forEach(Store::close);
  }

  @Test
  void absentMarksReadAsZero() {
    Store store = open(namespace);
    assertThat(store.read(LAYOUT, "7")).isZero();
    assertThat(store.read(SEGMENTS, "orders")).isZero();
    assertThat(store.readAll(LAYOUT)).isEmpty();
    assertThat(store.readAll(SEGMENTS)).isEmpty();
    assertThat(store.definitions()).isEmpty();
  }

  @Test
  void markRisesOnlyFromTheExpectedValue() {
    Store store = open(namespace);
    for (String space : List.of(LAYOUT, SEGMENTS)) {
      assertThat(store.compareAndSet(space, "7", 5, 10)).isFalse();
      assertThat(store.compareAndSet(space, "7", 0, 10)).isTrue();
      assertThat(store.compareAndSet(space, "7", 0, 10)).as("a rival's equal write").isFalse();
      assertThat(store.compareAndSet(space, "7", 9, 20)).isFalse();
      assertThat(store.compareAndSet(space, "7", 10, 20)).isTrue();
      assertThat(store.compareAndSet(space, "7", 10, 20)).isFalse();
      assertThat(open(namespace).read(space, "7")).isEqualTo(20);
    }
  }

  @Test
  void marksAreExactAboveTwoToThe53() {
    Store store = open(namespace);
    long big = Long.MAX_VALUE - 10;
    assertThat(store.compareAndSet(SEGMENTS, "n", 0, big)).isTrue();
    assertThat(store.compareAndSet(SEGMENTS, "n", big - 1, big + 1)).isFalse();
    assertThat(store.add("n", 3)).isEqualTo(big + 3);
    assertThat(store.readAll(SEGMENTS)).isEqualTo(Map.of("n", big + 3));
  }

  @Test
  void exhaustedCounterIsRefusedAndKept() {
    Store store = open(namespace);
    store.add("n", Long.MAX_VALUE - 10);
    assertThatThrownBy(() -> store.add("n", 11))
        .isInstanceOfSatisfying(StoreException.class, e -> assertThat(e.isRefusal()).isTrue())
        .hasMessageContaining("exhausted");
    assertThat(store.read(SEGMENTS, "n")).isEqualTo(Long.MAX_VALUE - 10);
  }

  @Test
  void namespacesAndSpacesAreSeparate() {
    Store store = open(namespace);
    store.compareAndSet(LAYOUT, "1", 0, 11);
    store.compareAndSet(LAYOUT, "10", 0, 12);
    store.compareAndSet(LAYOUT + "0", "1", 0, 13);
    store.add("1", 14);
    store.define("1", "segment");
    assertThat(store.readAll(LAYOUT)).isEqualTo(Map.of("1", 11L, "10", 12L));
    assertThat(store.readAll(SEGMENTS)).isEqualTo(Map.of("1", 14L));
    Store other = open(namespace + "x");
    assertThat(other.readAll(LAYOUT)).isEmpty();
    assertThat(other.readAll(SEGMENTS)).isEmpty();
    assertThat(other.definitions()).isEmpty();
  }

  @Test
  void namesStayText() {
    Store store = open(namespace);
    Map<String, Long> expected = new HashMap<>();
    for (String name : AWKWARD_NAMES) {
      expected.put(name, expected.size() + 1L);
      assertThat(store.add(name, expected.size())).as(name).isEqualTo(expected.size());
      store.define(name, "d" + expected.size());
    }
    assertThat(store.readAll(SEGMENTS)).isEqualTo(expected);
    expected.forEach((name, n) -> assertThat(store.definitions()).containsEntry(name, "d" + n));
  }

  @Test
  void namespacesStayText() {
    for (String awkward : AWKWARD_NAMES) {
      try (Store store = connect(awkward)) {
        assertThat(store.add(namespace, 1)).as(awkward).isOne();
        assertThat(store.readAll(SEGMENTS)).as(awkward).isEqualTo(Map.of(namespace, 1L));
      }
    }
  }

  @Test
  void firstDefinitionStands() throws Exception {
    List<String> answers = race(store -> store.define("orders", UUID.randomUUID().toString()));
    assertThat(answers).containsOnly(answers.get(0));
    assertThat(open(namespace).definitions()).isEqualTo(Map.of("orders", answers.get(0)));
  }

  @Test
  void oneOfManyRivalsWinsEachStep() throws Exception {
    List<List<Long>> wins =
        race(
            store ->
                LongStream.range(0, 25)
                    .filter(n -> store.compareAndSet(LAYOUT, "0", n, n + 1))
                    .boxed()
                    .toList());
    assertThat(wins.stream().flatMap(List::stream))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 25).boxed().toList());
  }

  @Test
  void concurrentAddsGetDisjointBlocks() throws Exception {
    List<List<Long>> ends =
        race(store -> LongStream.range(0, 20).mapToObj(n -> store.add("n", 10)).toList());
    assertThat(ends.stream().flatMap(List::stream))
        .containsExactlyInAnyOrderElementsOf(
            LongStream.rangeClosed(1, 120).mapToObj(n -> n * 10).toList());
  }

  @Test
  void batchAnswersInOrderAndRefusesOnlyTheExhaustedCounter() {
    BatchStore store = openBatching();
    String serial = BatchStore.SERIAL_PREFIX + "b";
    store.add("full", Long.MAX_VALUE - 1);
    store.add("b", 7);
    List<Added> added =
        store.addAll(
            List.of(
                new Increment(serial, 1, 0, 0),
                new Increment("full", 2, 0, 0),
                new Increment("b", 10, 7, 0),
                new Increment("a", 3, 0, 0)));
    assertThat(added.get(1).refusal()).hasMessageContaining("exhausted");
    assertThat(added)
        .filteredOn(a -> a.refusal() == null)
        .map(Added::mark)
        .containsExactly(1L, 17L, 3L);
    assertThat(store.readAll(SEGMENTS))
        .isEqualTo(Map.of(serial, 1L, "full", Long.MAX_VALUE - 1, "b", 17L, "a", 3L));
    assertThat(
            store.compareAndSetAll(
                List.of(
                    new Swap(LAYOUT, "2", 0, 20, 0),
                    new Swap(SEGMENTS, "b", 16, 30, 0),
                    new Swap(SEGMENTS, "a", 3, 40, 0),
                    new Swap(LAYOUT, "1", 5, 50, 0))))
        .containsExactly(true, false, true, false);
    assertThat(store.readAll(LAYOUT)).isEqualTo(Map.of("2", 20L));
    store.define("b", "first");
    assertThat(store.defineAll(Map.of("a", "second", "b", "second")))
        .isEqualTo(Map.of("a", "second", "b", "first"));
  }

  @Test
  void batchesInAnyOrderGetDisjointBlocks() throws Exception {
    openBatching();
    List<String> names = Stream.concat(AWKWARD_NAMES.stream(), Stream.of("n")).toList();
    AtomicInteger seeds = new AtomicInteger();
    List<List<String>> blocks =
        race(
            store -> {
              Random random = new Random(seeds.incrementAndGet());
              List<String> shuffled = new ArrayList<>(names);
              List<String> got = new ArrayList<>();
              for (int round = 0; round < 5; round++) {
                Collections.shuffle(shuffled, random);
                List<Added> added =
                    ((BatchStore) store)
                        .addAll(shuffled.stream().map(n -> new Increment(n, 10, 0, 0)).toList());
                for (int i = 0; i < names.size(); i++) {
                  got.add(added.get(i).mark() + " " + shuffled.get(i));
                }
              }
              return got;
            });
    assertThat(blocks.stream().flatMap(List::stream)).doesNotHaveDuplicates();
    assertThat(open(namespace).readAll(SEGMENTS).values()).hasSameSizeAs(names).containsOnly(300L);
  }

  @Test
  void repairLowersANodeOnlyFromTheExpectedMark() {
    open(namespace).compareAndSet(LAYOUT, "7", 0, 900);
    BatchStore repairer = openBatching();
    assertThat(repairer.lower(LAYOUT, "7", 899, 50)).isFalse();
    assertThat(repairer.lower(LAYOUT, "7", 900, 50)).isTrue();
    assertThat(open(namespace).compareAndSet(LAYOUT, "7", 50, 60)).isTrue();
  }

  @Test
  void serialsCountAcrossClientsWhateverTextSurroundsThem() {
    List<String> patterns =
        List.of(
            "ORD-{serial:3}",
            "ord-{serial:3}",
            "订单/%_'\\ *:{{{serial}}}",
            "x".repeat(103) + "{serial}",
            "x".repeat(200) + "{serial}");
    try (IdGenerator one = generator();
        IdGenerator other = generator()) {
      for (String pattern : patterns) {
        IdFormat format = IdFormat.of(pattern);
        assertThat(
                Stream.of(one, other, one)
                    .map(g -> SnowflakeIds.using(g, () -> format.next("orders"))))
            .as(pattern)
            .map(format::parse)
            .containsExactly(1L, 2L, 3L);
      }
    }
  }

  private IdGenerator generator() {
    return IdGenerator.builder()
        .set("node", "1")
        .timeout(StoreChecks.PATIENT)
        .store(settings -> connect(namespace))
        .build();
  }

  protected final BatchStore openBatching() {
    Store store = open(namespace);
    assumeTrue(store instanceof BatchStore, "This store takes no batches.");
    return (BatchStore) store;
  }

  /** Runs six threads at once, two on each of three clients. */
  private <T> List<T> race(Function<Store, T> work) throws Exception {
    CyclicBarrier start = new CyclicBarrier(6);
    List<Callable<T>> tasks = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      Store store = open(namespace);
      Callable<T> task =
          () -> {
            start.await();
            return work.apply(store);
          };
      tasks.addAll(List.of(task, task));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result : threads.invokeAll(tasks)) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdown();
    }
  }
}
