package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.generator.RecentGenerators.Latest;
import org.jspecify.annotations.Nullable;

/** One user's share in a generator on a fixed node. The last share to close closes that. */
final class SharedNode extends Generator {
  private final Latest shared;

  /** Null once this share is closed. */
  private volatile @Nullable SnowflakeGenerator target;

  SharedNode(GeneratorConfig config, Platform platform, Latest shared) {
    super(config, platform);
    this.shared = shared;
    target = shared.generator();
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
