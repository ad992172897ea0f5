package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.layout.BitLayout;
import io.github.snowflakeid.internal.layout.NodeRange;
import io.github.snowflakeid.internal.settings.Key;
import io.github.snowflakeid.internal.settings.Setting;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.stores.StoreAddress;
import io.github.snowflakeid.store.StoreProvider;
import org.jspecify.annotations.Nullable;

/** A generator's settings, checked and with their defaults. */
public final class GeneratorConfig {
  /**
   * Where a generator's marks are.
   *
   * @param unsharedPlace the name of a database that the application has to itself, or null
   * @param formerFolder where its counter was before it inherited a store or got the application's
   */
  record Home(
      StoreAddress address, @Nullable String unsharedPlace, @Nullable StoreAddress formerFolder) {}

  public final String name;
  public final Strategy strategy;
  public final BitLayout layout;
  public final NodeRange nodes;
  public final StoreAddress address;
  public final long horizonMillis;
  public final long maxLeadMillis;

  final Settings settings;
  final Home home;
  final long timeoutMillis;
  final long start;
  final long maxNodes;

  /** The counter's name in the store. */
  final String counter;

  /** The segment size, or 0 to follow demand. */
  final long block;

  /** Takes the store from the provider, if there is one, and else from the settings. */
  public GeneratorConfig(Settings settings, @Nullable StoreProvider provider) {
    this(
        settings.name(),
        settings,
        new Home(new StoreAddress(settings, provider), null, null),
        null);
  }

  /** With the name of a serial number's counter, this is the config of that counter. */
  GeneratorConfig(String name, Settings settings, Home home, @Nullable String serial) {
    this.name = name;
    this.settings = settings;
    this.home = home;
    address = home.address();
    layout = BitLayout.of(settings);
    nodes = NodeRange.of(settings, layout);
    maxLeadMillis = settings.orDefault(Key.MAX_LEAD).millis(0);
    timeoutMillis = address.settings().timeout().toMillis();
    Setting horizon = settings.get(Key.HORIZON);
    horizonMillis = horizon != null ? horizon.millis(1) : address.isFolder() ? 2000 : 30_000;
    Setting most = settings.get(Key.MAX_NODES);
    long allowed = most != null ? most.number(1, 1024) : Math.min(16, (layout.lastNode() + 1) / 64);
    // Where replicas share no store, each further node is a further chance to clash.
    maxNodes = nodes.isFixed() || isUnshared() ? 1 : Math.max(allowed, 1);
    Setting size = settings.get(Key.BLOCK);
    long blockSize = size == null ? 0 : size.number(1, 1L << 40);
    if (serial == null) {
      strategy = Strategy.of(settings);
      counter = name;
      block = blockSize;
      Setting first = settings.get(Key.START);
      long last = strategy.counts() ? Long.MAX_VALUE : layout.lastId();
      start = first == null ? 0 : first.number(0, last);
    } else {
      // A block size that is meant for other names must not take a serial number out of order.
      boolean own = name.equals(settings.name()) && size != null && size.source().isOwn();
      strategy = Strategy.SERIAL;
      counter = serial;
      block = own ? blockSize : 1;
      start = 0;
    }
  }

  public Definition definition() {
    return new Definition(strategy.counts() ? null : layout);
  }

  /** Whether the store remembers the definition: one that was chosen, and that lasts. */
  boolean isDefinedInStore() {
    return strategy != Strategy.SERIAL && !address.isDefaultFolder() && !address.isMemory();
  }

  /** Whether the store was not chosen for replicas to share. */
  boolean isUnshared() {
    return address.isDefaultFolder() || home.unsharedPlace() != null;
  }

  /** Whether each number is reserved only when its caller asks. */
  boolean isStrictlyOrdered() {
    return strategy.counts() && block == 1;
  }

  /**
   * The first tick above {@code start}. Tick 0 is skipped even with none, for it holds the ID 0.
   */
  long firstTick() {
    return layout.tickOfId(start) + 1;
  }

  boolean isSameAs(GeneratorConfig other) {
    return address.equals(other.address) && settings.texts("").equals(other.settings.texts(""));
  }

  /** Refuses a Snowflake generator that could not issue at this time, or not safely. */
  void requireUsableAt(long nowMillis) {
    Setting epoch = settings.get(Key.EPOCH);
    if (epoch != null && layout.epochMillis > nowMillis) {
      throw epoch.invalid("that is in the future. Use an earlier epoch, or correct the clock.");
    }
    if (layout.tickAt(nowMillis) >= layout.endTick) {
      throw new SnowflakeIdException(runsOut("ran out"));
    }
    Setting first = settings.get(Key.START);
    if (first != null && firstTick() >= layout.endTick) {
      throw first.invalid("this layout has no ID above it. Use a layout with a later end.");
    }
    if (address.isMemory() && !nodes.isFixed()) {
      throw new SnowflakeIdException(
          "snowflakeid.store is memory, which cannot tell processes apart, but no fixed node is"
              + " set. Give each process its own snowflakeid.node, or use another store.");
    }
  }

  /** Describes the end of the time field, and the way out. */
  String runsOut(String verb) {
    Setting chosen = settings.orDefault(Key.LAYOUT);
    return chosen.label()
        + " is "
        + Text.show(chosen.text())
        + ", whose time field "
        + verb
        + " on "
        + layout.end()
        + ". Move to a layout with more time bits or a later epoch, in a new snowflakeid.namespace,"
        + " and keep its IDs apart from the old ones: above them with snowflakeid.start or, where"
        + " they are near 2^63, below the lowest.";
  }
}
