package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.stores.DefaultFolder;
import io.github.snowflakeid.internal.stores.StoreAddress;
import io.github.snowflakeid.store.Store;
import java.lang.System.Logger.Level;

/** Reserves blocks of numbers, by raising a generator's counter. One thread calls it at a time. */
final class BlockReserver {
  /** The numbers above {@code after}, up to and including {@code last}. */
  record Numbers(long after, long last) {}

  private final String name;
  private final StoreClient link;
  private boolean reserved;

  /** Nothing at or below this is taken, whatever the store says. */
  private long floor;

  BlockReserver(GeneratorConfig config, StoreClient link) {
    this.link = link;
    name = config.counter;
    StoreAddress former = config.home.formerFolder();
    floor = Math.max(config.start - 1, former == null ? 0 : DefaultFolder.markOf(name, former));
  }

  Numbers reserve(Store store, long size) {
    long mark = store.add(name, size);
    if (reserved && mark - size < floor) {
      link.say(Level.WARNING, StoreClient.LOST_WRITES);
    }
    while (mark <= floor) {
      if (mark < floor) {
        // If a rival wins this, the next add shows where the counter is.
        store.compareAndSet(Store.SEGMENTS, name, mark, floor);
      }
      mark = store.add(name, size);
    }
    Numbers numbers = new Numbers(Math.max(mark - size, floor), mark);
    floor = mark;
    reserved = true;
    return numbers;
  }
}
