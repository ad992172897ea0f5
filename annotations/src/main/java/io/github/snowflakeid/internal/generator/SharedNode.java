package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One user's share in a generator on a fixed node. A process that builds a generator for each
 * request would otherwise be its own rival, and drive the node's mark and its timestamps ahead.
 *
 * <p>For the same reason, and so that IDs go on rising after a reload, a new Snowflake generator on
 * any nodes goes on from the equal one that was closed last.
 */
final class SharedNode extends Generator {
  private record Latest(SnowflakeGenerator generator, AtomicInteger shares) {}

  private static final int MOST_REMEMBERED = 256;

  /** Softly held, since a closed generator's store may belong to an application that has ended. */
  private static final Map<List<Object>, SoftReference<Latest>> LATEST = new LinkedHashMap<>();

  private final Latest shared;

  /** Null once this share is closed. */
  private volatile @Nullable SnowflakeGenerator target;

  private SharedNode(GeneratorConfig config, Platform platform, Latest shared) {
    super(config, platform);
    this.shared = shared;
    target = shared.generator();
  }

  static Generator open(GeneratorConfig config, Platform platform) {
    List<Object> key =
        List.of(
            config.name,
            config.layout.toString(),
            config.nodes.first(),
            config.nodes.last(),
            config.address.hashCode());
    while (true) {
      Latest seen = latest(key);
      SnowflakeGenerator old = seen == null ? null : seen.generator();
      boolean alike = old != null && old.platform == platform && old.config.isSameAs(config);
      if (seen != null && alike && join(seen.shares())) {
        return new SharedNode(config, platform, seen);
      }
      if (old != null && alike && config.nodes.isFixed()) {
        // Its last share has gone, but may not have closed it yet.
        old.close();
      }
      boolean follows =
          old != null
              && old.isClosed()
              && old.platform == platform
              && old.config.address.equals(config.address);
      SnowflakeGenerator made = new SnowflakeGenerator(config, platform, follows ? old : null);
      Latest next = new Latest(made, new AtomicInteger(config.nodes.isFixed() ? 1 : 0));
      if (replace(key, seen, next) || !config.nodes.isFixed()) {
        return config.nodes.isFixed() ? new SharedNode(config, platform, next) : made;
      }
      made.close();
    }
  }

  private static boolean join(AtomicInteger shares) {
    int count = shares.get();
    return count > 0 && (shares.compareAndSet(count, count + 1) || join(shares));
  }

  private static synchronized @Nullable Latest latest(List<Object> key) {
    SoftReference<Latest> reference = LATEST.get(key);
    return reference == null ? null : reference.get();
  }

  private static synchronized boolean replace(
      List<Object> key, @Nullable Latest seen, Latest next) {
    if (latest(key) != seen) {
      return false;
    }
    LATEST.remove(key);
    LATEST.put(key, new SoftReference<>(next));
    if (LATEST.size() > MOST_REMEMBERED) {
      LATEST.remove(LATEST.keySet().iterator().next());
    }
    return true;
  }

  @Override
  public long next() {
    return target().next();
  }

  @Override
  public long[] next(long[] ids) {
    return target().next(ids);
  }

  private SnowflakeGenerator target() {
    SnowflakeGenerator generator = target;
    if (generator == null) {
      throw new ClosedException(config.name);
    }
    return generator;
  }

  @Override
  Renewer renewer() {
    return shared.generator().renewer();
  }

  @Override
  void stop() {
    target = null;
    if (shared.shares().decrementAndGet() == 0) {
      shared.generator().close();
    }
  }

  @Override
  public Statistics statistics() {
    Statistics all = shared.generator().statistics();
    return isClosed() ? statistics(all.node().orElse(-1), 0, 0) : all;
  }
}
