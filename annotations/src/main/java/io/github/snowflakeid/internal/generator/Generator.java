package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.Layout;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.stores.Step;
import io.github.snowflakeid.store.StoreException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What the strategies share: checks of the store, statistics, and the end of their life. */
public abstract class Generator implements IdGenerator {
  /** How long a name's first use waits for the store, when IDs are in reserve. */
  private static final long NAME_CHECK_NANOS = 250_000_000;

  final GeneratorConfig config;
  final Platform platform;

  private final AtomicBoolean closed = new AtomicBoolean();
  private @Nullable SerialGenerators serials;

  Generator(GeneratorConfig config, Platform platform) {
    this.config = config;
    this.platform = platform;
  }

  /** Returns a generator that has not yet called its store. */
  public static Generator create(GeneratorConfig config, Platform platform) {
    if (!config.strategy.counts()) {
      config.requireUsableAt(platform.millis());
    }
    List<String> warnings = new ArrayList<>(config.settings.warnings());
    warnings.addAll(ReplicaCheck.warnings(config, platform));
    Generator generator = config.strategy.create(config, platform);
    for (String warning : warnings) {
      generator.renewer().log.addOncePerProcess(warning);
    }
    return generator;
  }

  /** Returns the generator that a user's reference stands for. */
  static Generator behind(IdGenerator candidate) {
    if (candidate instanceof NamedGenerator named) {
      return named.registry().open(named.name);
    }
    if (candidate instanceof Generator generator) {
      return generator;
    }
    throw new SnowflakeIdException("Only a generator from IdGenerator.builder() can be installed.");
  }

  abstract Renewer renewer();

  /** Stops issuing, and gives up the store. */
  abstract void stop();

  /** Makes a reservation, unless IDs are in reserve, and throws unless the store answers now. */
  final void verify(String name) {
    requireOpen();
    Renewer renewer = renewer();
    long began = platform.nanos();
    renewer.await(0, began);
    for (long seen = renewer.rounds(); lacksReserve(); seen = renewer.rounds()) {
      requireOpen();
      renewer.await(seen, began);
    }
    Probe probe = new Probe(check(name), failure -> {});
    if (renewer.queue.isForeign()) {
      renewer.queue.run(probe);
    } else {
      renewer.queue.submit(probe);
    }
    if (!platform.await(probe.done, nanosLeft(began))) {
      throw renewer.noId(null);
    }
    StoreException failure = probe.failure;
    if (failure != null) {
      throw new SnowflakeIdException(String.valueOf(failure.getMessage()), failure);
    }
  }

  /** Asks the store without waiting. A failure shows in the statistics until the store is back. */
  final CompletableFuture<@Nullable Void> probe(String name) {
    Renewer renewer = renewer();
    CompletableFuture<@Nullable Void> answer = new CompletableFuture<>();
    renewer.queue.submit(
        new Probe(
            check(name),
            failure -> {
              if (failure == null) {
                answer.complete(null);
              } else {
                renewer.failed(failure);
                renewer.log.flushInBackground();
                answer.completeExceptionally(failure);
              }
            }));
    return answer.orTimeout(config.timeoutMillis, TimeUnit.MILLISECONDS);
  }

  /**
   * Refuses to serve a name that is a segment elsewhere in the fleet. A slow store must not hold up
   * the IDs in reserve, so a refusal that comes late is logged and passed to the listener.
   */
  final void alsoServe(String name, Runnable onRefusal) {
    if (!config.isDefinedInStore() || isClosed()) {
      return;
    }
    Renewer renewer = renewer();
    long began = platform.nanos();
    boolean hasReserve = renewer.rounds() > 0;
    renewer.await(0, began);
    AtomicBoolean late = new AtomicBoolean();
    Probe probe =
        new Probe(
            renewer.define(name, () -> Step.End.NOTHING_RESERVED),
            failure -> {
              if (late.get() && failure != null && failure.isRefusal()) {
                onRefusal.run();
                renewer.log.add(Level.WARNING, "stops serving a name. " + failure.getMessage());
                renewer.log.flushInBackground();
              }
            });
    renewer.queue.submit(probe);
    if (!renewer.health.failing) {
      platform.await(
          probe.done, Math.min(nanosLeft(began), hasReserve ? NAME_CHECK_NANOS : Long.MAX_VALUE));
    }
    late.set(true);
    StoreException failure = probe.failure;
    if (failure != null && failure.isRefusal()) {
      throw failure;
    }
  }

  /** The counters of serial numbers on this generator's store. */
  final synchronized SerialGenerators serials() {
    requireOpen();
    if (serials == null) {
      serials = new SerialGenerators(config, platform);
    }
    return serials;
  }

  @Override
  public final Layout layout() {
    if (config.strategy.counts()) {
      throw new SnowflakeIdException(
          "Generator " + Text.show(config.name) + " issues segments, whose IDs have no layout.");
    }
    return config.layout;
  }

  @Override
  public final void close() {
    if (closed.compareAndSet(false, true)) {
      stop();
      SerialGenerators opened;
      synchronized (this) {
        opened = serials;
      }
      if (opened != null) {
        opened.close();
      }
    }
  }

  final boolean isClosed() {
    return closed.get();
  }

  final void requireOpen() {
    if (isClosed()) {
      throw new ClosedException(config.name);
    }
  }

  /** Takes the node or -1, and how far timestamps are ahead or, below 0, stale. */
  final Statistics statistics(long node, long reserve, long leadMillis) {
    StoreHealth health = renewer().health;
    return new Snapshot(
        node < 0 ? OptionalLong.empty() : OptionalLong.of(node),
        isClosed() ? 0 : reserve,
        Duration.ofMillis(Math.max(leadMillis, 0)),
        Duration.ofMillis(Math.max(-leadMillis, 0)),
        health.reservations,
        health.failures,
        health.failing);
  }

  private boolean lacksReserve() {
    return !config.isStrictlyOrdered() && statistics().reserve() == 0;
  }

  private Step check(String name) {
    return name.equals(config.name) ? renewer().read() : renewer().define(name, renewer()::read);
  }

  private long nanosLeft(long began) {
    return began + config.timeoutMillis * 1_000_000 - platform.nanos();
  }

  private record Snapshot(
      OptionalLong node,
      long reserve,
      Duration lead,
      Duration staleness,
      long reservations,
      long storeFailures,
      boolean storeFailing)
      implements Statistics {}
}
