package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Marks in one file, for the processes of one machine. A batch is one rewrite of that file. */
final class FileStore implements BatchStore {
  private static final String DEFINITIONS = "definition";

  private final MarksFolder folder;
  private final String namespace;

  FileStore(MarksFolder folder, String namespace) {
    this.folder = folder;
    this.namespace = namespace;
  }

  @Override
  public long read(String space, String name) {
    return markIn(folder.read(), space, name);
  }

  @Override
  public Map<String, Long> readAll(String space) {
    Map<String, Long> marks = new HashMap<>();
    for (Map.Entry<String, String> entry : folder.read().getAll(namespace, space).entrySet()) {
      marks.put(entry.getKey(), Long.valueOf(entry.getValue()));
    }
    return marks;
  }

  @Override
  public boolean compareAndSet(String space, String name, long expected, long mark) {
    return compareAndSetAll(List.of(new Swap(space, name, expected, mark, 0))).get(0);
  }

  @Override
  public List<Boolean> compareAndSetAll(List<Swap> swaps) {
    return folder.update(
        marks -> {
          List<Boolean> raised = new ArrayList<>();
          for (Swap swap : swaps) {
            boolean matches = markIn(marks, swap.space(), swap.name()) == swap.expected();
            if (matches) {
              marks.put(namespace, swap.space(), swap.name(), Long.toString(swap.mark()));
            }
            raised.add(matches);
          }
          return raised;
        });
  }

  @Override
  public long add(String name, long amount) {
    Added added = addAll(List.of(new Increment(name, amount, 0, 0))).get(0);
    if (added.refusal() != null) {
      throw added.refusal();
    }
    return added.mark();
  }

  @Override
  public List<Added> addAll(List<Increment> increments) {
    return folder.update(
        marks -> {
          List<Added> results = new ArrayList<>();
          for (Increment increment : increments) {
            long mark = markIn(marks, SEGMENTS, increment.name()) + increment.amount();
            if (mark > 0) {
              marks.put(namespace, SEGMENTS, increment.name(), Long.toString(mark));
            }
            results.add(
                new Added(mark, mark > 0 ? null : StoreException.exhausted(increment.name())));
          }
          return results;
        });
  }

  @Override
  public String define(String generator, String definition) {
    return defineAll(Map.of(generator, definition)).getOrDefault(generator, definition);
  }

  @Override
  public Map<String, String> defineAll(Map<String, String> definitions) {
    return folder.update(
        marks -> {
          Map<String, String> stored = new HashMap<>();
          for (Map.Entry<String, String> entry : definitions.entrySet()) {
            String present = marks.get(namespace, DEFINITIONS, entry.getKey());
            if (present == null) {
              marks.put(namespace, DEFINITIONS, entry.getKey(), entry.getValue());
            }
            stored.put(entry.getKey(), present == null ? entry.getValue() : present);
          }
          return stored;
        });
  }

  @Override
  public Map<String, String> definitions() {
    return folder.read().getAll(namespace, DEFINITIONS);
  }

  @Override
  public void close() {}

  private long markIn(MarksFile marks, String space, String name) {
    String mark = marks.get(namespace, space, name);
    return mark == null ? 0 : Long.parseLong(mark);
  }
}
