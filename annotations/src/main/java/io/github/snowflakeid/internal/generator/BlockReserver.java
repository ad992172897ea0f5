package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import io.github.snowflakeid.internal.stores.DefaultFolder;
import io.github.snowflakeid.internal.stores.Step;
import io.github.snowflakeid.internal.stores.StoreAddress;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.function.Consumer;

/** Reserves blocks of numbers, by raising a generator's counter. One attempt uses it at a time. */
final class BlockReserver {
  /** The numbers above {@code after}, up to and including {@code last}. */
  record Numbers(long after, long last) {}

  private static final int MOST_SWAPS = 16;

  private final GeneratorConfig config;
  private final GeneratorLog log;

  /** Nothing at or below this is taken, whatever the store says. It is -1 until the first use. */
  private long floor = -1;

  /** The end of the latest block, or 0. */
  private long seen;

  BlockReserver(GeneratorConfig config, GeneratorLog log) {
    this.config = config;
    this.log = log;
  }

  /** The taker gets fewer numbers than {@code size} if some were below the floor. */
  Step reserve(long size, Consumer<Numbers> taker) {
    if (floor < 0) {
      StoreAddress former = config.home.formerFolder();
      floor =
          Math.max(
              config.start - 1, former == null ? 0 : DefaultFolder.markOf(config.counter, former));
    }
    long reachMillis = config.isStrictlyOrdered() ? 0 : config.horizonMillis;
    return new Step.Add(
        new Increment(config.counter, size, seen, reachMillis, floor),
        mark -> added(mark, size, taker));
  }

  private Step added(long mark, long size, Consumer<Numbers> taker) {
    if (mark - size < seen) {
      log.add(Level.WARNING, GeneratorLog.LOST_WRITES);
    }
    if (mark > floor) {
      Numbers numbers = new Numbers(Math.max(mark - size, floor), mark);
      floor = mark;
      seen = mark;
      taker.accept(numbers);
      return Step.End.RESERVED;
    }
    return raiseToFloor(mark, size, taker, MOST_SWAPS);
  }

  /** A swap, since an add from each of several starting processes would go far past the floor. */
  private Step raiseToFloor(long mark, long size, Consumer<Numbers> taker, int swapsLeft) {
    if (mark >= floor) {
      return reserve(size, taker);
    }
    if (swapsLeft == 0) {
      throw StoreException.unavailable(
          "Other processes kept the counter from being raised to "
              + floor
              + ". Give them the same snowflakeid.start, or pause them.");
    }
    Step.Read again =
        new Step.Read(
            Store.SEGMENTS,
            config.counter,
            marks ->
                raiseToFloor(marks.getOrDefault(config.counter, 0L), size, taker, swapsLeft - 1));
    return new Step.CompareAndSet(
        List.of(new Swap(Store.SEGMENTS, config.counter, mark, floor, 0)),
        raised -> raised.get(0) ? reserve(size, taker) : again);
  }
}
