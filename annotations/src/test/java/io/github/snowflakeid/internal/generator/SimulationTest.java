package io.github.snowflakeid.internal.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.fail;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Four processes on one store, under seeded clock steps, pauses, crashes, store failures and lost
 * replies. A process can pause on either side of a store call while the others go on.
 */
class SimulationTest {
  /** One seed may miss a fault, so the control has as many as the test. */
  private static final int SEEDS = 12;

  private static final String SMALL = "layout=time:41,node:2,sequence:3 ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        SMALL + "node=auto",
        SMALL + "node=0-1",
        SMALL + "node=1",
        "layout=time:39,sequence:3,node:1 tick=10ms",
        "strategy=segment",
        "strategy=segment block=3 start=40",
        "strategy=segment block=1"
      })
  void noIdRepeatsAndEachProcessIncreases(String settings) {
    for (long seed = 0; seed < SEEDS; seed++) {
      Fleet fleet = new Fleet(seed, settings, false);
      fleet.run();
      assertThat(fleet.issued).as("IDs with seed %d", seed).isGreaterThan(1000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {SMALL + "node=1", SMALL + "node=auto", "strategy=segment"})
  void simulationCatchesAStoreThatLosesWrites(String settings) {
    assertThatThrownBy(
            () -> LongStream.range(0, SEEDS).forEach(s -> new Fleet(s, settings, true).run()))
        .hasMessageContaining("issued by two");
  }

  private static final class Fleet {
    final long seed;
    final String settings;
    final boolean losesWrites;
    final SplittableRandom random;
    final List<Member> processes = new ArrayList<>();
    final Map<Long, Generator> owners = new HashMap<>();
    Store data = FaultyStore.empty();
    boolean down;
    int steps;
    int issued;

    Fleet(long seed, String settings, boolean losesWrites) {
      this.seed = seed;
      this.settings = settings + " horizon=300ms max-lead=20ms timeout=300ms";
      this.losesWrites = losesWrites;
      random = new SplittableRandom(seed);
      for (int i = 0; i < 4; i++) {
        processes.add(new Member());
      }
    }

    void run() {
      while (steps < 2000) {
        step();
      }
    }

    void step() {
      Member process = processes.get(random.nextInt(processes.size()));
      if (process.paused || steps++ >= 2000) {
        return;
      }
      process.paused = true;
      int event = random.nextInt(100);
      if (event < 45) {
        process.issue(1 + random.nextInt(random.nextInt(10) == 0 ? 200 : 4));
      } else if (event < 65) {
        process.platform.runTasks();
      } else if (event < 87) {
        long nanos = random.nextLong(random.nextInt(20) == 0 ? 2_000_000_000 : 20_000_000);
        processes.forEach(each -> each.platform.passNanos(nanos));
      } else if (event < 93) {
        process.platform.stepClock(random.nextLong(-2000, 2000) / (random.nextBoolean() ? 1 : 100));
      } else if (event < 96) {
        process.restart();
      } else {
        down = random.nextInt(4) == 0;
        data = losesWrites ? FaultyStore.empty() : data;
        processes.forEach(each -> each.store.data = data);
      }
      process.paused = false;
    }

    private final class Member {
      final FakePlatform platform = new FakePlatform(random.nextLong());
      final FaultyStore store = new FaultyStore(data);
      Generator generator;
      boolean paused;
      long last;

      Member() {
        store.beforeCall = this::pauseOrFail;
        store.afterWrite = this::pauseOrFail;
        restart();
      }

      void restart() {
        platform.crash();
        generator = platform.generator(store, settings.split(" "));
        // On a fixed node, and for segments, order also holds across a restart.
        boolean ordered = settings.contains("node=1") || settings.contains("segment");
        last = ordered && !losesWrites ? last : 0;
      }

      void pauseOrFail() {
        if (random.nextInt(4) == 0) {
          for (int i = random.nextInt(6); i >= 0; i--) {
            step();
          }
        }
        if (down || random.nextInt(10) == 0) {
          FaultyStore.DOWN.run();
        }
      }

      void issue(int count) {
        try {
          for (int i = 0; i < count; i++) {
            check(generator.next());
          }
        } catch (SnowflakeIdException e) {
          assertThat(e)
              .hasMessageContaining("could reserve nothing")
              .hasMessageNotContaining("client failed");
        }
      }

      // Comparing (tick, node) pairs catches an overlap even where the sequences happen to differ.
      void check(long id) {
        long key = id;
        if (!generator.config.strategy.counts()) {
          key = generator.config.layout.tickOfId(id) * 4 + generator.layout().decode(id).node();
        }
        if (owners.computeIfAbsent(key, k -> generator) != generator) {
          fail("Seed " + seed + ": the tick and node of " + id + " were issued by two generators");
        }
        if (id <= last) {
          fail("Seed " + seed + ": " + id + " follows " + last);
        }
        last = id;
        issued++;
      }
    }
  }
}
