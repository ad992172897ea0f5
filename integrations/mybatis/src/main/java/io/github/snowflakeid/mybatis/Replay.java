package io.github.snowflakeid.mybatis;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for an {@code Iterable} that is no collection, which may give its rows only once or
 * make them anew each time. It reads them when they are first asked for, and keeps them.
 */
final class Replay implements Iterable<Object> {
  /** It is transient, so that the search for IDs finds only the kept rows. */
  private final transient Iterable<?> source;

  private @Nullable List<Object> rows;

  Replay(Iterable<?> source) {
    this.source = source;
  }

  Iterable<?> source() {
    return source;
  }

  boolean wasRead() {
    return rows != null;
  }

  /** Whether the source is a lambda or the like, with no properties that a statement could name. */
  boolean sourceOnlyIterates() {
    return source.getClass().isSynthetic() || source.getClass().isAnonymousClass();
  }

  @Override
  public Iterator<Object> iterator() {
    if (rows == null) {
      List<Object> read = new ArrayList<>();
      source.forEach(read::add);
      rows = read;
    }
    return rows.iterator();
  }
}
