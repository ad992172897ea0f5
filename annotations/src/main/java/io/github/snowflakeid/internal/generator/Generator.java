package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.Layout;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.stores.DefaultFolder;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What the strategies share: a store, statistics, and the end of their life. */
public abstract class Generator implements IdGenerator {
  final GeneratorConfig config;
  final Platform platform;
  final StoreClient link;

  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable Runnable onClose;

  Generator(GeneratorConfig config, Platform platform) {
    this.config = config;
    this.platform = platform;
    link = new StoreClient(config, platform);
  }

  /** Returns a generator that has not yet called its store. */
  public static Generator create(GeneratorConfig config, Platform platform) {
    if (!config.segment) {
      config.requireUsableAt(platform.millis());
    }
    List<String> warnings = new ArrayList<>(config.settings.warnings());
    warnings.addAll(DefaultFolder.check(config, platform));
    Generator generator =
        !config.segment
            ? new SnowflakeGenerator(config, platform)
            : config.block == 1
                ? new TicketGenerator(config, platform)
                : new SegmentGenerator(config, platform);
    for (String warning : warnings) {
      generator.link.warnOncePerProcess(warning);
    }
    return generator;
  }

  /** Makes the first reservation, unless it is made. */
  abstract void prepare();

  /** Stops issuing, and waits for a running reservation. */
  abstract void stop();

  /** Throws unless the store answers now. */
  public final void verify() {
    requireOpen();
    prepare();
    StoreException failure =
        link.probe(
            store -> {
              store.read(config.segment ? Store.SEGMENTS : config.layout.toString(), config.name);
              return false;
            });
    if (failure != null) {
      throw new SnowflakeIdException(String.valueOf(failure.getMessage()), failure);
    }
  }

  @Override
  public Layout layout() {
    if (config.segment) {
      throw new SnowflakeIdException(
          "Generator " + Text.show(config.name) + " issues segments, whose IDs have no layout.");
    }
    return config.layout;
  }

  @Override
  public final void close() {
    if (closed.compareAndSet(false, true)) {
      Runnable listener = onClose;
      if (listener != null) {
        listener.run();
      }
      stop();
      link.close();
    }
  }

  /** Runs the listener when the generator closes, or now if it has. */
  final void onClose(Runnable listener) {
    onClose = listener;
    if (isClosed()) {
      listener.run();
    }
  }

  final boolean isClosed() {
    return closed.get();
  }

  final void requireOpen() {
    if (isClosed()) {
      throw link.closed();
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
