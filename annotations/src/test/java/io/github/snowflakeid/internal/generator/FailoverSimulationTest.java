package io.github.snowflakeid.internal.generator;

import static io.github.snowflakeid.testing.StoreChecks.settings;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.remote.FailoverStore;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.testing.LaggingServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Three processes draw at a steady rate, with default settings, through seeded failovers that lose
 * up to ten seconds of writes, often those of the failover before. Processes restart, lose calls
 * half way, and overtake each other between any two requests.
 */
class FailoverSimulationTest {
  private static final int SEEDS = Integer.getInteger("seeds", 12);
  private static final int SEQUENCE_BITS = 12;

  /** The small least gap leaves the work to the recorded rate, as a rate 500 times higher would. */
  @ParameterizedTest
  @CsvSource({
    "strategy=segment, 60, 200",
    "strategy=segment, 1, 100000",
    "strategy=segment block=200, 20, 100",
    "strategy=segment block=1, 4, 10",
    "node=auto layout=time:41;node:2;sequence:12, 3, 0",
    "node=OWN, 3, 0"
  })
  void noIdRepeatsUnlessTheProtectionIsOff(String settings, int perStep, String gap) {
    for (long seed = 0; seed < SEEDS; seed++) {
      Fleet fleet = new Fleet(seed, settings, perStep, gap).run();
      assertThat(fleet.repeated).as("with seed %d", seed).isNull();
      assertThat(fleet.served).as("with seed %d", seed).isGreaterThan(Fleet.STEPS);
    }
    assertThat(LongStream.range(0, 40).boxed())
        .as("the control")
        .anyMatch(seed -> new Fleet(seed, settings, perStep, "off").run().repeated != null);
  }

  private static final class Fleet {
    static final int STEPS = 250;

    /** A run of numbers, or of a node's ticks, that belongs to one generator. */
    record Run(long last, Generator owner) {}

    final LaggingServer server = new LaggingServer(FakePlatform.START);
    final List<Member> members = new ArrayList<>();
    final NavigableMap<Long, Run> runs = new TreeMap<>();
    final SplittableRandom random;
    final String settings;
    final int perStep;
    final String gap;
    long downUntil;
    int served;
    Long repeated;

    Fleet(long seed, String settings, int perStep, String gap) {
      random = new SplittableRandom(seed);
      this.settings = settings.replace(';', ',');
      this.perStep = perStep;
      this.gap = gap;
      server.beforeRequest = this::overtakeOrFail;
      for (int node = 0; node < 3; node++) {
        members.add(new Member(node));
      }
    }

    Fleet run() {
      for (int step = 0; step < STEPS && repeated == null; step++) {
        members.forEach(Member::draw);
        long millis = random.nextLong(200, 600);
        server.pass(millis);
        members.forEach(member -> member.platform.passNanos(millis * 1_000_000));
        // The first failovers find a counter that is two or three seconds old.
        long age = server.millis - FakePlatform.START;
        if (age > 3_000 && server.millis > downUntil && random.nextInt(25) == 0) {
          server.failOver(random.nextLong(Math.min(10_000, age - 2_000)), "lineage " + step);
          downUntil = server.millis + random.nextLong(2_000, 5_000);
        }
        if (random.nextInt(20) == 0) {
          members.get(random.nextInt(members.size())).restart();
        }
      }
      members.forEach(member -> member.generator.close());
      return this;
    }

    void overtakeOrFail() {
      if (random.nextInt(50) == 0) {
        members.get(random.nextInt(members.size())).draw();
      }
      if (server.millis < downUntil || random.nextInt(50) == 0) {
        throw StoreException.unavailable("The server is down.");
      }
    }

    void claim(long first, long last, Generator owner) {
      Map.Entry<Long, Run> below = runs.floorEntry(last);
      if (below == null || below.getValue().last() < first) {
        runs.put(first, new Run(last, owner));
      } else if (below.getValue().owner() == owner && below.getKey() <= first) {
        runs.put(below.getKey(), new Run(Math.max(last, below.getValue().last()), owner));
      } else {
        repeated = first;
      }
    }

    private final class Member {
      final FakePlatform platform = new FakePlatform(random.nextLong());
      final int node;
      Generator generator;
      boolean drawing;

      Member(int node) {
        this.node = node;
        platform.stepClock(random.nextLong(-1_000, 1_000));
        restart();
      }

      void restart() {
        platform.crash();
        FailoverStore store =
            new FailoverStore(
                server, settings("", "default", "store-failover-gap", gap), platform, line -> {});
        String own = settings.replace("OWN", "" + node) + " timeout=1ms";
        generator = platform.generator(store, own.split(" "));
      }

      void draw() {
        if (drawing) {
          return;
        }
        drawing = true;
        try {
          for (int i = 0; i < perStep; i++) {
            note(generator.next());
          }
          served++;
        } catch (SnowflakeIdException e) {
          assertThat(e).hasMessageContaining("could reserve nothing");
        }
        platform.runTasks();
        drawing = false;
      }

      /** A busier process would use all the ticks that this one holds, so they count. */
      void note(long id) {
        if (settings.contains("segment")) {
          claim(id, id, generator);
        } else {
          long tick = generator.config.layout.tickOfId(id);
          long key = (generator.layout().decode(id).node() << 50) + tick;
          claim(key, key + (generator.statistics().reserve() >> SEQUENCE_BITS), generator);
        }
      }
    }
  }
}
