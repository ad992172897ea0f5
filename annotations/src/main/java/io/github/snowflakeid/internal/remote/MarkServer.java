package io.github.snowflakeid.internal.remote;

import io.github.snowflakeid.internal.stores.BatchStore.Added;
import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a server that can lose writes in a failover, as {@link FailoverStore} uses it.
 * Each method takes a few round trips however long its argument is, which is never empty.
 *
 * <p>A lineage names a history of writes: a promoted replica has another one than its old primary.
 * A write that is given a lineage checks it in the same statement, script or transaction, since a
 * connection to a proxy outlives the server. Given {@link #UNKNOWN}, it checks nothing.
 */
@SuppressWarnings("exports") // Nullable need not be readable at run time.
public interface MarkServer {
  /** Stands for a lineage that cannot be read. */
  String UNKNOWN = "";

  /** Finds a mark, or the record that is kept about it. */
  record EntryKey(String space, String name) {}

  /**
   * Records are ASCII text of up to 400 characters, which no other method shows.
   *
   * @param lineage up to 200 ASCII characters, or {@link #UNKNOWN}
   * @param serverMillis the server's clock
   * @param texts those of the requested records that exist
   */
  record Records(String lineage, long serverMillis, Map<EntryKey, String> texts) {}

  /** Stores a record if it still is {@code expected}, where null means absent. */
  record Rewrite(EntryKey key, @Nullable String expected, String text) {}

  /** The server has another lineage than a write was meant for. */
  final class LineageChanged extends Exception {
    private static final long serialVersionUID = 1;

    public LineageChanged() {}
  }

  /** Changes nothing, but is called only on the way to a write. */
  Records readRecords(Collection<EntryKey> keys) throws Exception;

  /** A rewrite that loses to a rival's is passed over. A new record needs no check of lineage. */
  void rewriteRecords(String lineage, List<Rewrite> rewrites) throws Exception;

  /** Returns those of the marks that exist. */
  Map<EntryKey, Long> read(Collection<EntryKey> keys) throws Exception;

  Map<String, Long> readAll(String space) throws Exception;

  List<Added> addAll(String lineage, List<Increment> increments) throws Exception;

  /** A swap may also lower a mark. */
  List<Boolean> compareAndSetAll(String lineage, List<Swap> swaps) throws Exception;

  Map<String, String> defineAll(Map<String, String> definitions) throws Exception;

  Map<String, String> definitions() throws Exception;
}
