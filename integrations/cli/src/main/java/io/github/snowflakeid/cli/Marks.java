package io.github.snowflakeid.cli;

import io.github.snowflakeid.Layout;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.generator.Definition;
import io.github.snowflakeid.internal.generator.GeneratorConfig;
import io.github.snowflakeid.internal.layout.BitLayout;
import io.github.snowflakeid.internal.settings.Setting;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.stores.BatchStore;
import io.github.snowflakeid.internal.stores.DefaultFolder;
import io.github.snowflakeid.internal.stores.StoreQueue;
import io.github.snowflakeid.store.Store;
import java.util.Comparator;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What one namespace of a store holds, as an operator sees it. */
final class Marks implements AutoCloseable {
  /** A span runs a little past the horizon, and its process's clock may differ from this one. */
  private static final long SLACK_MILLIS = 1000;

  final GeneratorConfig config;

  private final Settings settings;
  private final StoreQueue queue;
  private final Store store;

  Marks(Settings settings) {
    this.settings = settings;
    requireOurDriver(settings);
    config = new GeneratorConfig(settings, null);
    queue = StoreQueue.open(config.address, Platform.SYSTEM);
    store = queue.store();
  }

  /** The library would advise adding MySQL's driver, which nobody can do to this jar. */
  static void requireOurDriver(Settings settings) {
    Setting url = settings.get("store");
    if (url != null
        && url.text().matches("(?is)jdbc:mysql:.*")
        && !url.text().contains("permitMysqlScheme")) {
      throw new SnowflakeIdException(
          url.label()
              + " is a jdbc:mysql: URL, but the command line reaches MySQL through MariaDB's driver."
              + " Begin it with jdbc:mariadb: and use that driver's options, such as"
              + " sslMode=verify-full.");
    }
  }

  /** Names the namespace and the store. A URL may hold a password, so only its kind is shown. */
  String place() {
    Setting url = settings.get("store");
    Setting namespace = settings.get("namespace");
    return "namespace "
        + Text.show(namespace == null ? "default" : namespace.text())
        + (url == null
            ? " in the default folder, " + Text.show(DefaultFolder.path().getPath())
            : " in the " + url.text().split(":", 2)[0].toLowerCase(Locale.ROOT) + " store");
  }

  NavigableMap<String, String> definitions() {
    return new TreeMap<>(store.definitions());
  }

  /** The layouts that the store remembers, and the configured one. */
  Set<BitLayout> layouts() {
    Set<BitLayout> layouts = new TreeSet<>(Comparator.comparing(BitLayout::toString));
    if (!config.strategy.counts()) {
      layouts.add(config.layout);
    }
    for (String definition : store.definitions().values()) {
      Definition parsed = Definition.parse(definition);
      if (parsed != null && parsed.layout() != null) {
        layouts.add(parsed.layout());
      }
    }
    return layouts;
  }

  /** When each node's reserved time ends, in Unix milliseconds. */
  NavigableMap<Long, Long> nodes(Layout layout) {
    NavigableMap<Long, Long> nodes = new TreeMap<>();
    store.readAll(layout.toString()).forEach((node, mark) -> nodes.put(Long.valueOf(node), mark));
    return nodes;
  }

  /**
   * Each counter's last reserved number, with 0 for a segment that has reserved nothing. Serial
   * numbers' counters are among them.
   */
  NavigableMap<String, Long> counters() {
    NavigableMap<String, Long> counters = new TreeMap<>(store.readAll(Store.SEGMENTS));
    store
        .definitions()
        .forEach(
            (name, definition) -> {
              if (isSegment(definition)) {
                counters.putIfAbsent(name, 0L);
              }
            });
    return counters;
  }

  static boolean isSegment(String definition) {
    Definition parsed = Definition.parse(definition);
    return parsed != null && parsed.layout() == null;
  }

  static boolean isSerial(String counter) {
    return counter.startsWith(BatchStore.SERIAL_PREFIX);
  }

  /** A mark above all that a process can have reserved at a Unix millisecond. */
  long markPast(long millis, BitLayout layout) {
    return millis
        + config.horizonMillis
        + config.maxLeadMillis
        + 2 * layout.tickMillis
        + SLACK_MILLIS;
  }

  /** Returns whether the node's mark was as expected, and so is lowered. */
  boolean lower(Layout layout, long node, long expected, long mark) {
    if (store instanceof BatchStore ours) {
      return ours.lower(layout.toString(), Long.toString(node), expected, mark);
    }
    throw new SnowflakeIdException("This store has no call that lowers a mark. Use another node.");
  }

  /** Raises a mark to the target unless it is there, and returns what it was. */
  long raise(String space, String name, long seen, long target) {
    long mark = seen;
    while (mark < target && !store.compareAndSet(space, name, mark, target)) {
      mark = store.read(space, name);
    }
    return mark;
  }

  @Override
  public void close() {
    queue.release();
  }
}
