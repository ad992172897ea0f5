package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A store of ours. Beyond the rules of {@link Store}, it serves any number of names in a few round
 * trips, and may be called from any thread. No name occurs twice in a batch. A batch need not be
 * atomic as a whole: when its call throws, the outcome of each part is unknown.
 */
public interface BatchStore extends Store {
  /** Begins the name of a serial number's counter. No generator's name begins with a space. */
  String SERIAL_PREFIX = " serial ";

  /**
   * A call of {@link Store#add}.
   *
   * @param seen the highest mark that the caller has had from this counter, or 0
   * @param reachMillis how far ahead of their use the caller reserves numbers: its horizon, or 0
   *     for {@code block=1} and serial numbers
   * @param floor the caller issues nothing at or below this, as for {@code start}
   */
  record Increment(String name, long amount, long seen, long reachMillis, long floor) {
    public Increment(String name, long amount, long seen, long reachMillis) {
      this(name, amount, seen, reachMillis, 0);
    }
  }

  /** A counter's new mark, or the refusal of this counter alone, as when it is exhausted. */
  record Added(long mark, @Nullable StoreException refusal) {}

  /**
   * A call of {@link Store#compareAndSet}.
   *
   * @param reachMillis how far ahead of the clock the caller reserves time, or 0 for a counter
   */
  record Swap(String space, String name, long expected, long mark, long reachMillis) {}

  /** Returns the results in the order of the increments. */
  List<Added> addAll(List<Increment> increments);

  /** Returns, in the order of the swaps, whether this very call raised each mark. */
  List<Boolean> compareAndSetAll(List<Swap> swaps);

  /** Takes definitions by generator, and returns those that are now stored for the same names. */
  Map<String, String> defineAll(Map<String, String> definitions);

  /**
   * Lowers a node's mark to {@code mark} if it is {@code expected}. Only a repair may do this, with
   * the node's processes stopped.
   *
   * @return whether this very call lowered it
   */
  default boolean lower(String space, String node, long expected, long mark) {
    return compareAndSet(space, node, expected, mark);
  }

  /** Whether each call ends within the timeout, so that a caller may make one itself. */
  default boolean boundsItsCalls() {
    return false;
  }

  /** The floor that the latest failover put under all nodes, as far as this client knows, or 0. */
  default long timeFloorMillis() {
    return 0;
  }
}
