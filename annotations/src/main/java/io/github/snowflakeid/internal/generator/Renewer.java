package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.store.StoreException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs a generator's reservations, one at a time.
 *
 * <p>Only callers start an attempt, so an idle generator has no thread and no timer. An attempt
 * gets a thread of its own, and callers who need its result wait on its latch, never on the store.
 * Until one has succeeded they run on the caller's thread instead: that caller may be initialising
 * a class that the store's client needs, and another thread would wait for it forever.
 *
 * <p>A failure is remembered only for a short pause before the next attempt.
 */
final class Renewer {
  static final long PAUSE = 100_000_000;

  /** A store slower than half the horizon never catches up, so a caller waits only this often. */
  static final int MAX_WAITS = 3;

  /** How long callers who could use the tail wait for true timestamps. */
  private static final long GRACE = 500_000_000;

  /** After this long without an attempt, a failure says nothing about the store. */
  private static final long MEMORY = 2_000_000_000;

  private final StoreClient link;
  private final StoreClient.Task task;
  private final Platform platform;
  private final long timeout;
  private final AtomicReference<@Nullable Attempt> latest = new AtomicReference<>();
  private volatile long rounds;
  private volatile boolean closed;

  Renewer(StoreClient link, StoreClient.Task task, GeneratorConfig config, Platform platform) {
    this.link = link;
    this.task = task;
    this.platform = platform;
    timeout = config.timeoutMillis * 1_000_000;
  }

  /** How many attempts have succeeded. Read it before checking that nothing is left. */
  long rounds() {
    return rounds;
  }

  /** Starts an attempt unless one is running or has just failed. Returns the latest attempt. */
  Attempt start() {
    while (true) {
      Attempt last = latest.get();
      if (last != null && (last.isRunning() || last.pauseLeft() > 0)) {
        return last;
      }
      Attempt next = new Attempt(last != null && last.hasJustFailed());
      if (latest.compareAndSet(last, next)) {
        try {
          next.launch();
        } catch (RuntimeException | Error e) {
          // As when the caller's stack overflows. An attempt left running would be the last one.
          next.done.countDown();
          throw e;
        }
        return next;
      }
    }
  }

  /** For a caller who has the tail: returns whether a renewal came within the grace. */
  boolean awaitBriefly() {
    Attempt attempt = start();
    long patience = attempt.startedAt + Math.min(GRACE, timeout / MAX_WAITS) - platform.nanos();
    return !attempt.followsFailure
        && patience > 0
        && platform.await(attempt.done, patience)
        && attempt.failure == null;
  }

  /** For a caller who has nothing: returns once {@link #rounds} has passed {@code seen}. */
  void await(long seen) {
    long began = platform.nanos();
    StoreException failure = null;
    while (rounds == seen && !closed) {
      if (platform.nanos() - began >= timeout) {
        throw link.noId(failure);
      }
      Attempt attempt = start();
      if (attempt.isRunning() && attempt.thread == Thread.currentThread()) {
        throw new SnowflakeIdException(
            "The store's client asks for an ID while it reserves the first ones. Give that field"
                + " another generator, or make it deferred.");
      }
      if (platform.await(attempt.done, began + timeout - platform.nanos())
          && attempt.failure != null
          && rounds == seen) {
        failure = attempt.failure;
        if (failure.isRefusal() && attempt.endedAt - began >= 0) {
          throw link.noId(failure);
        }
        platform.sleep(Math.min(attempt.pauseLeft(), began + timeout - platform.nanos()));
      }
    }
  }

  /** Waits for a running attempt. Later ones leave the store alone. */
  void close() {
    closed = true;
    Attempt last = latest.get();
    if (last != null && last.thread != Thread.currentThread()) {
      platform.await(last.done, timeout);
    }
  }

  final class Attempt implements Runnable {
    private final CountDownLatch done = new CountDownLatch(1);
    private final long startedAt = platform.nanos();
    private final boolean followsFailure;
    private volatile @Nullable Thread thread;
    private volatile @Nullable StoreException failure;
    private volatile long endedAt;

    private Attempt(boolean followsFailure) {
      this.followsFailure = followsFailure;
    }

    private void launch() {
      if (rounds == 0) {
        run();
        return;
      }
      try {
        platform.background("snowflakeid-renewal", this);
      } catch (OutOfMemoryError noThread) {
        run();
      }
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // One attempt runs at a time.
    public void run() {
      thread = Thread.currentThread();
      try {
        failure = closed ? null : link.call(task);
        if (failure == null) {
          rounds++;
        }
      } catch (Error e) {
        // Without a pause, each ID would start another thread that dies the same way.
        failure = StoreClient.clientFailure(e);
        throw e;
      } finally {
        endedAt = platform.nanos();
        thread = null;
        done.countDown();
      }
      link.flush();
    }

    private boolean isRunning() {
      return done.getCount() > 0;
    }

    private long pauseLeft() {
      return failure == null ? 0 : endedAt + PAUSE - platform.nanos();
    }

    private boolean hasJustFailed() {
      return failure != null && platform.nanos() - endedAt < MEMORY;
    }
  }
}
