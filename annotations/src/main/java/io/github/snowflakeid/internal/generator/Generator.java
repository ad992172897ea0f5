package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.Layout;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;

/** What the strategies share: a store, statistics, and the end of their life. */
public abstract class Generator implements IdGenerator {
  final GeneratorConfig config;
  final Platform platform;
  final StoreClient link;

  private final AtomicBoolean closed = new AtomicBoolean();
  private final SerialGenerators serials;

  Generator(GeneratorConfig config, Platform platform) {
    this.config = config;
    this.platform = platform;
    link = new StoreClient(config, platform);
    serials = new SerialGenerators(config, platform);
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
      generator.link.warnOncePerProcess(warning);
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

  /** Makes the first reservation, unless it is made. */
  abstract void prepare();

  /** Stops issuing, and waits for a running reservation. */
  abstract void stop();

  /** Throws unless the store answers now. */
  final void verify() {
    requireOpen();
    prepare();
    StoreException failure =
        link.probe(
            store -> {
              store.read(config.definition().space(), config.counter);
              return false;
            });
    if (failure != null) {
      throw new SnowflakeIdException(String.valueOf(failure.getMessage()), failure);
    }
  }

  @Override
  public Layout layout() {
    if (config.strategy.counts()) {
      throw new SnowflakeIdException(
          "Generator " + Text.show(config.name) + " issues segments, whose IDs have no layout.");
    }
    return config.layout;
  }

  @Override
  public final void close() {
    if (closed.compareAndSet(false, true)) {
      serials.close();
      stop();
      link.close();
    }
  }

  final SerialGenerators serials() {
    requireOpen();
    return serials;
  }

  /** Catches a name that is a segment elsewhere in the fleet. An outage must not stop it. */
  final void alsoServe(String name) {
    if (config.isDefinedInStore() && !isClosed()) {
      prepare();
      StoreException failure =
          link.isFailing()
              ? null
              : link.probe(
                  store -> {
                    link.define(name);
                    return false;
                  });
      if (failure != null && failure.isRefusal()) {
        throw failure;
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

  /** Takes the node or -1, and how many milliseconds timestamps are ahead (or, below 0, stale). */
  final Statistics statistics(long node, long reserve, long lead) {
    return new Snapshot(
        node < 0 ? OptionalLong.empty() : OptionalLong.of(node),
        reserve,
        Duration.ofMillis(Math.max(lead, 0)),
        Duration.ofMillis(Math.max(-lead, 0)),
        link.reservations.get(),
        link.failures.get(),
        link.isFailing());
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
