package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.stores.Job;
import io.github.snowflakeid.internal.stores.Step;
import io.github.snowflakeid.internal.stores.StoreQueue;
import io.github.snowflakeid.store.StoreException;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a generator's reservations, one attempt at a time, in its store's queue.
 *
 * <p>Callers start attempts, so an idle generator has no thread and no timer. Those who need the
 * result wait on the attempt's latch, up to {@code timeout} after their call first had to wait. A
 * failure is remembered only for a short pause, and is followed by an attempt even with no caller.
 */
final class Renewer {
  static final long PAUSE_NANOS = 100_000_000;

  /** In place of the time at which a call began to wait, for one that has not. */
  static final long NOT_WAITING = Long.MIN_VALUE;

  /** A store slower than half the horizon never catches up, so a caller waits only this often. */
  static final int MAX_WAITS = 3;

  /** How long callers who could use the tail wait for true timestamps. */
  private static final long GRACE_NANOS = 500_000_000;

  /** After this long without an attempt, a failure says nothing about the store. */
  private static final long MEMORY_NANOS = 2_000_000_000;

  private static final long RETRY_NANOS = 1_000_000_000;

  /** Longer, since a server may lock an account that keeps sending a wrong password. */
  private static final long RETRY_AFTER_REFUSAL_NANOS = 10_000_000_000L;

  final GeneratorLog log;
  final StoreHealth health;
  final StoreQueue queue;

  private final GeneratorConfig config;
  private final Platform platform;
  private final Supplier<Step> reservation;
  private final long timeoutNanos;
  private final AtomicReference<@Nullable Attempt> latest = new AtomicReference<>();
  private final AtomicInteger waiters = new AtomicInteger();
  private volatile long rounds;
  private volatile boolean defined;
  private volatile boolean retryPlanned;
  private volatile boolean closed;

  Renewer(GeneratorConfig config, Platform platform, Supplier<Step> reservation) {
    this.config = config;
    this.platform = platform;
    this.reservation = reservation;
    timeoutNanos = config.timeoutMillis * 1_000_000;
    log = new GeneratorLog(config.name, platform);
    health = new StoreHealth(log);
    queue = StoreQueue.open(config.address, platform);
  }

  /** How many attempts have succeeded. Read it before checking that nothing is left. */
  long rounds() {
    return rounds;
  }

  /** Starts an attempt unless one is running or has just failed. */
  void start() {
    start(false);
  }

  /** For a caller who has not waited yet: makes an attempt on its thread if the store is idle. */
  void tryOnThisThread() {
    if (rounds > 0) {
      queue.whileIdle(() -> start(true));
      log.flush();
    }
  }

  /** Returns when the call began to wait, which is now if it has not. */
  long waitingSince(long began) {
    return began == NOT_WAITING ? platform.nanos() : began;
  }

  /** For a caller who has the tail: returns whether a renewal came within the grace. */
  boolean awaitBriefly(long began) {
    Attempt attempt = start(false);
    long now = platform.nanos();
    long patience =
        Math.min(
            attempt.startedAt + Math.min(GRACE_NANOS, timeoutNanos / MAX_WAITS) - now,
            began + timeoutNanos - now);
    return !attempt.followsFailure
        && patience > 0
        && awaitEnd(attempt, patience)
        && attempt.failure == null;
  }

  /** For a caller who has nothing: returns once {@link #rounds} has passed {@code seen}. */
  void await(long seen, long began) {
    StoreException failure = null;
    while (rounds == seen && !closed) {
      if (platform.nanos() - began >= timeoutNanos) {
        throw noId(failure);
      }
      // These calls have nothing to fall back on if another thread stalls: see isForeign.
      Attempt attempt = start(queue.isForeign() && (rounds == 0 || config.isStrictlyOrdered()));
      queue.wake();
      if (attempt.running && attempt.thread == Thread.currentThread()) {
        throw new SnowflakeIdException(
            "The store's client asks for an ID while it reserves the first ones. Give that field"
                + " another generator, or make it deferred.");
      }
      // To start the JDK's logging takes as long as a first reservation, so the two overlap.
      log.flush();
      if (awaitEnd(attempt, began + timeoutNanos - platform.nanos())
          && attempt.failure != null
          && rounds == seen) {
        failure = attempt.failure;
        if (failure.isRefusal() && attempt.endedAt - began >= 0) {
          throw noId(failure);
        }
        platform.sleep(Math.min(attempt.pauseLeftNanos(), began + timeoutNanos - platform.nanos()));
      }
    }
  }

  /** Has the store remember what a name's IDs mean, refuses another meaning, and goes on. */
  Step define(String name, Supplier<Step> then) {
    if (!config.isDefinedInStore()) {
      return then.get();
    }
    Definition definition = config.definition();
    return new Step.Define(
        name,
        definition.text(),
        stored -> {
          definition.requireSameAs(stored, name);
          return then.get();
        });
  }

  /** A call that shows whether the store answers. */
  Step read() {
    return new Step.Read(
        config.definition().space(), config.counter, marks -> Step.End.NOTHING_RESERVED);
  }

  /** Records a failure, and plans an attempt that finds out when the store is back. */
  void failed(StoreException failure) {
    health.failed(failure);
    if (!retryPlanned && !closed) {
      // A generator that is dropped without a close must not be tried for ever.
      WeakReference<Renewer> self = new WeakReference<>(this);
      retryPlanned = true;
      try {
        platform.later(
            failure.isRefusal() ? RETRY_AFTER_REFUSAL_NANOS : RETRY_NANOS, () -> retry(self.get()));
      } catch (Error e) {
        retryPlanned = false;
        throw e;
      }
    }
  }

  /** The exception for a caller who gets no ID. Its own stack trace shows who asked. */
  SnowflakeIdException noId(@Nullable StoreException failure) {
    if (failure != null && failure.isRefusal()) {
      return new SnowflakeIdException(String.valueOf(failure.getMessage()), failure);
    }
    String text =
        log.subject()
            + "could reserve nothing within snowflakeid.timeout ("
            + config.timeoutMillis
            + " ms). ";
    return failure == null
        ? new SnowflakeIdException(text + "The store has not answered.")
        : new SnowflakeIdException(text + failure.getMessage(), failure);
  }

  /** Waits for a running attempt, and gives up the store. */
  void close() {
    closed = true;
    Attempt last = latest.get();
    if (last != null && last.running && last.thread != Thread.currentThread()) {
      platform.await(last.done, timeoutNanos);
    }
    queue.release();
  }

  private static void retry(@Nullable Renewer renewer) {
    if (renewer != null) {
      renewer.retryPlanned = false;
      if (renewer.health.failing && !renewer.closed) {
        Attempt attempt = renewer.start(false);
        // In the pause after a failure that found this retry planned, no attempt starts.
        if (attempt.failure != null) {
          renewer.platform.later(PAUSE_NANOS, () -> retry(renewer));
        }
      }
    }
  }

  /** Returns the latest attempt. No Error on this thread can leave one running for good. */
  private Attempt start(boolean onThisThread) {
    while (true) {
      Attempt last = latest.get();
      if (last != null && (last.running || last.pauseLeftNanos() > 0)) {
        return last.submitted();
      }
      Attempt next = new Attempt(last != null && last.hasJustFailed(), onThisThread);
      if (!latest.compareAndSet(last, next)) {
        continue;
      }
      if (!onThisThread) {
        return next.submitted();
      }
      try {
        if (queue.isForeign()) {
          queue.run(next);
        } else {
          queue.runOneStep(next);
        }
        return next;
      } finally {
        next.running = false;
        next.done.countDown();
      }
    }
  }

  private boolean awaitEnd(Attempt attempt, long nanos) {
    waiters.incrementAndGet();
    try {
      return platform.await(attempt.done, nanos);
    } finally {
      waiters.decrementAndGet();
      log.flush();
    }
  }

  private final class Attempt extends Job {
    final CountDownLatch done = new CountDownLatch(1);
    volatile long startedAt = platform.nanos();
    final boolean followsFailure;
    final boolean onCallersThread;
    volatile boolean submitted;
    volatile boolean running = true;
    volatile @Nullable Thread thread;
    volatile @Nullable StoreException failure;
    volatile long endedAt;

    Attempt(boolean followsFailure, boolean onCallersThread) {
      this.followsFailure = followsFailure;
      this.onCallersThread = onCallersThread;
    }

    Attempt submitted() {
      if (!submitted && !onCallersThread) {
        startedAt = platform.nanos();
        queue.submit(this);
        submitted = true;
      }
      return this;
    }

    @Override
    protected Step begin() {
      thread = Thread.currentThread();
      if (closed) {
        return Step.End.NOTHING_RESERVED;
      }
      return defined ? reserve() : define(config.name, this::reserve);
    }

    private Step reserve() {
      defined = true;
      Step first = reservation.get();
      return first instanceof Step.End && health.failing ? read() : first;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // One attempt runs at a time.
    protected void end(boolean reserved, @Nullable StoreException failure) {
      // A caller who waits logs what is due, before its JVM can end.
      boolean awaited = onCallersThread || rounds == 0 || waiters.get() > 0;
      try {
        endedAt = platform.nanos();
        this.failure = failure;
        if (failure == null) {
          health.succeeded(reserved);
          rounds++;
        } else {
          failed(failure);
        }
      } finally {
        thread = null;
        running = false;
        done.countDown();
      }
      if (!awaited) {
        log.flushInBackground();
      }
    }

    long pauseLeftNanos() {
      return failure == null ? 0 : endedAt + PAUSE_NANOS - platform.nanos();
    }

    boolean hasJustFailed() {
      return failure != null && platform.nanos() - endedAt < MEMORY_NANOS;
    }
  }
}
