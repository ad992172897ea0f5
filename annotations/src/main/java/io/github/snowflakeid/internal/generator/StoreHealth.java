package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.store.StoreException;
import java.lang.System.Logger.Level;

/** Counts a generator's reservations, and logs when its store fails and when it is back. */
final class StoreHealth {
  private final GeneratorLog log;

  volatile long reservations;
  volatile long failures;
  volatile boolean failing;

  StoreHealth(GeneratorLog log) {
    this.log = log;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The monitor orders the writes.
  synchronized void succeeded(boolean reserved) {
    if (failing && reservations > 0) {
      log.add(Level.INFO, "reaches its store again.");
    }
    reservations += reserved ? 1 : 0;
    failing = false;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate")
  synchronized void failed(StoreException failure) {
    // Before the first reservation, the caller's exception says it all.
    if (!failing && reservations > 0) {
      log.add(
          Level.WARNING, "cannot reserve, and issues what it has left. " + failure.getMessage());
    }
    failures++;
    failing = true;
  }
}
