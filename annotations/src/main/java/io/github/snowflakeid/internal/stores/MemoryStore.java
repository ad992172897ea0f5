package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Marks that last as long as this class. All generators see them, so none repeats another. */
public final class MemoryStore implements Store {
  private static final Map<List<String>, Map<String, Long>> MARKS = new HashMap<>();
  private static final Map<String, Map<String, String>> DEFINITIONS = new HashMap<>();

  private final String namespace;

  public MemoryStore(String namespace) {
    this.namespace = namespace;
  }

  @Override
  public long read(String space, String name) {
    synchronized (MARKS) {
      return marks(space).getOrDefault(name, 0L);
    }
  }

  @Override
  public Map<String, Long> readAll(String space) {
    synchronized (MARKS) {
      return Map.copyOf(marks(space));
    }
  }

  @Override
  public boolean compareAndSet(String space, String name, long expected, long mark) {
    synchronized (MARKS) {
      if (read(space, name) != expected) {
        return false;
      }
      marks(space).put(name, mark);
      return true;
    }
  }

  @Override
  public long add(String name, long amount) {
    synchronized (MARKS) {
      long mark = read(SEGMENTS, name) + amount;
      if (mark < 0) {
        throw StoreException.exhausted(name);
      }
      marks(SEGMENTS).put(name, mark);
      return mark;
    }
  }

  @Override
  public String define(String generator, String definition) {
    synchronized (MARKS) {
      return DEFINITIONS
          .computeIfAbsent(namespace, n -> new HashMap<>())
          .computeIfAbsent(generator, g -> definition);
    }
  }

  @Override
  public Map<String, String> definitions() {
    synchronized (MARKS) {
      return Map.copyOf(DEFINITIONS.getOrDefault(namespace, Map.of()));
    }
  }

  @Override
  public void close() {}

  private Map<String, Long> marks(String space) {
    return MARKS.computeIfAbsent(List.of(namespace, space), key -> new HashMap<>());
  }
}
