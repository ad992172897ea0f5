package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.layout.BitLayout;
import io.github.snowflakeid.internal.layout.NodeRange;
import io.github.snowflakeid.internal.settings.Setting;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.stores.Stores;
import io.github.snowflakeid.store.StoreProvider;
import io.github.snowflakeid.store.StoreSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A generator's settings, checked and with their defaults. Durations are in milliseconds. */
public final class GeneratorConfig {
  public final String name;
  public final boolean segment;
  public final BitLayout layout;
  public final NodeRange nodes;

  final Settings settings;
  public final @Nullable StoreProvider provider;
  public final StoreSettings store;
  final long start;

  /** The segment size, or 0 to follow demand. */
  final long block;

  public final long horizon;
  public final long maxLead;
  final long timeout;

  /** Takes the store from the provider, if there is one, and else from the settings. */
  public GeneratorConfig(Settings settings, @Nullable StoreProvider provider) {
    this(settings.name(), settings, provider);
  }

  GeneratorConfig(String name, Settings settings, @Nullable StoreProvider provider) {
    this.name = name;
    this.settings = settings;
    this.provider = provider;
    segment = isSegment(settings.get("strategy"));
    layout = BitLayout.of(settings);
    nodes = NodeRange.of(settings, layout);
    start = number("start", segment ? Long.MAX_VALUE : layout.lastId());
    block = number("block", 1L << 40);
    maxLead = millis("max-lead", 0, 1000);
    timeout = millis("timeout", 1, 5000);
    Setting url = provider == null ? settings.get("store") : null;
    Setting namespace = settings.get("namespace");
    store =
        new StoreSettings(
            url == null ? "" : url.text(),
            namespace == null ? "default" : Text.name(namespace.label(), namespace.text()),
            Duration.ofMillis(timeout),
            settings.storeOptions());
    boolean onFile = hasDefaultStore() || Stores.scheme(store.url()).equals("file");
    horizon = millis("horizon", 1, onFile ? 2000 : 30_000);
  }

  /** What the IDs mean, as a configured store remembers it. */
  public String definition() {
    return segment ? "segment" : "snowflake " + layout;
  }

  public boolean hasDefaultStore() {
    return provider == null && store.url().isEmpty();
  }

  boolean hasMemoryStore() {
    return store.url().equalsIgnoreCase("memory");
  }

  /** Refuses a Snowflake generator that could not issue at this time, or not safely. */
  void requireUsableAt(long now) {
    Setting epoch = settings.get("epoch");
    if (epoch != null && layout.epoch > now) {
      throw epoch.but("that is in the future. Use an earlier epoch, or correct the clock.");
    }
    if (layout.tickAt(now) >= layout.endTick) {
      throw new SnowflakeIdException(runsOut("ran out"));
    }
    if (hasMemoryStore() && !nodes.isFixed()) {
      throw new SnowflakeIdException(
          "snowflakeid.store is memory, which cannot tell processes apart, but no fixed node is"
              + " set. Give each process its own snowflakeid.node, or use another store.");
    }
  }

  /** Describes the end of the time field, and the way out. */
  String runsOut(String verb) {
    Setting chosen = settings.get("layout");
    return (chosen == null
            ? "snowflakeid.layout is twitter"
            : chosen.label() + " is " + Text.show(chosen.text()))
        + ", whose time field "
        + verb
        + " on "
        + layout.end()
        + ". Move to a layout with more time bits or a later epoch, in a new snowflakeid.namespace,"
        + " and keep its IDs apart from the old ones: above them with snowflakeid.start or, where"
        + " they are near 2^63, below the lowest.";
  }

  private static boolean isSegment(@Nullable Setting strategy) {
    if (strategy == null || strategy.word().equals("snowflake")) {
      return false;
    }
    if (strategy.word().equals("segment")) {
      return true;
    }
    throw strategy.but("it must be snowflake or segment.");
  }

  private long number(String key, long max) {
    Setting setting = settings.get(key);
    return setting == null ? 0 : setting.number(key.equals("start") ? 0 : 1, max);
  }

  private long millis(String key, long min, long otherwise) {
    Setting setting = settings.get(key);
    return setting == null ? otherwise : setting.millis(min);
  }
}
