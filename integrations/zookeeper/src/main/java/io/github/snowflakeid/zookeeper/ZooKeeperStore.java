package io.github.snowflakeid.zookeeper;

import io.github.snowflakeid.internal.remote.BoundedConnection;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import io.github.snowflakeid.zookeeper.Tree.Node;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** Marks as persistent nodes, each raised by a write that names the version it has read. */
final class ZooKeeperStore implements Store {
  private static final String DEFINITIONS = "definition";

  private final Tree tree;
  private final BoundedConnection<ZooKeeper> line;
  private final Duration timeout;

  ZooKeeperStore(StoreSettings settings, Duration idle) {
    Ensemble ensemble = new Ensemble(settings);
    tree = new Tree(ensemble, settings.namespace());
    timeout = settings.timeout();
    line = new BoundedConnection<>(ensemble.name, ensemble, timeout, idle);
  }

  @Override
  public long read(String space, String name) {
    return line.call(session -> mark(name, tree.get(session, space, name)));
  }

  @Override
  public Map<String, Long> readAll(String space) {
    Map<String, Long> marks = new HashMap<>();
    line.call(session -> tree.getAll(session, space))
        .forEach((name, value) -> marks.put(name, parse(name, value)));
    return marks;
  }

  @Override
  public boolean compareAndSet(String space, String name, long expected, long mark) {
    return line.call(
        session -> {
          Node node = tree.get(session, space, name);
          return mark(name, node) == expected
              && tree.replace(session, space, name, node, "" + mark);
        });
  }

  @Override
  public long add(String name, long amount) {
    long deadline = System.nanoTime() + timeout.toNanos();
    return line.call(
        session -> {
          do {
            Node node = tree.get(session, SEGMENTS, name);
            long mark = mark(name, node) + amount;
            if (mark < 0) {
              throw StoreException.exhausted(name);
            }
            if (tree.replace(session, SEGMENTS, name, node, "" + mark)) {
              return mark;
            }
          } while (System.nanoTime() - deadline < 0);
          throw StoreException.unavailable("Other processes kept raising the counter first.");
        });
  }

  @Override
  public String define(String generator, String definition) {
    return line.call(
        session -> {
          Node node;
          while ((node = tree.get(session, DEFINITIONS, generator)) == null) {
            tree.replace(session, DEFINITIONS, generator, null, definition);
          }
          return node.value();
        });
  }

  @Override
  public Map<String, String> definitions() {
    return line.call(session -> tree.getAll(session, DEFINITIONS));
  }

  @Override
  public void close() {
    line.close();
  }

  private static long mark(String name, @Nullable Node node) {
    return node == null ? 0 : parse(name, node.value());
  }

  private static long parse(String name, String value) {
    try {
      return Long.parseLong(value);
    } catch (NumberFormatException e) {
      throw StoreException.refused(
          "ZooKeeper holds a mark for \"" + name + "\" that is not a number. Restore it.");
    }
  }
}
