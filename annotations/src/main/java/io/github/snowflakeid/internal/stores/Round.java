package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.internal.stores.BatchStore.Added;
import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Takes many jobs one step further, with one call of the store for each kind of step. Of two writes
 * to one mark, the later waits for the next round.
 */
final class Round {
  private final Store store;
  private final Map<Job, Step.Define> defines = new LinkedHashMap<>();
  private final Map<String, Map<Job, Step.Read>> readsBySpace = new LinkedHashMap<>();
  private final Map<Job, Step.CompareAndSet> swaps = new LinkedHashMap<>();
  private final Map<Job, Step.Add> adds = new LinkedHashMap<>();

  /** Only a {@link BatchStore} takes several jobs. */
  Round(Store store, List<Job> jobs) {
    this.store = store;
    Set<List<String>> written = new HashSet<>();
    for (Job job : jobs) {
      if (job.step instanceof Step.Define define) {
        defines.put(job, define);
      } else if (job.step instanceof Step.Read read) {
        readsBySpace.computeIfAbsent(read.space(), space -> new LinkedHashMap<>()).put(job, read);
      } else if (job.step instanceof Step.CompareAndSet swap) {
        boolean first = true;
        for (Swap each : swap.swaps()) {
          first &= written.add(List.of(each.space(), each.name()));
        }
        if (first) {
          swaps.put(job, swap);
        }
      } else if (job.step instanceof Step.Add add
          && written.add(List.of(Store.SEGMENTS, add.increment().name()))) {
        adds.put(job, add);
      }
    }
  }

  void play() {
    send(defines, this::define);
    for (Map<Job, Step.Read> reads : readsBySpace.values()) {
      send(reads, this::read);
    }
    send(swaps, this::compareAndSet);
    send(adds, this::add);
  }

  private static <S> void send(Map<Job, S> steps, Consumer<Map<Job, S>> call) {
    try {
      if (!steps.isEmpty()) {
        call.accept(steps);
      }
    } catch (Exception | LinkageError e) {
      steps.keySet().forEach(job -> job.fail(e));
    }
  }

  private void define(Map<Job, Step.Define> steps) {
    Map<String, String> wanted = new HashMap<>();
    for (Step.Define step : steps.values()) {
      wanted.putIfAbsent(step.name(), step.definition());
    }
    if (store instanceof BatchStore batch) {
      wanted.putAll(batch.defineAll(Map.copyOf(wanted)));
    } else {
      wanted.replaceAll(store::define);
    }
    steps.forEach(
        (job, step) -> job.advance(() -> step.then().apply(wanted.getOrDefault(step.name(), ""))));
  }

  private void read(Map<Job, Step.Read> steps) {
    Step.Read first = steps.values().iterator().next();
    String name = steps.size() == 1 ? first.name() : null;
    Map<String, Long> marks =
        name == null ? store.readAll(first.space()) : Map.of(name, store.read(first.space(), name));
    steps.forEach((job, step) -> job.advance(() -> step.then().apply(marks)));
  }

  private void compareAndSet(Map<Job, Step.CompareAndSet> steps) {
    List<Swap> all = new ArrayList<>();
    for (Step.CompareAndSet step : steps.values()) {
      all.addAll(step.swaps());
    }
    List<Boolean> raised =
        store instanceof BatchStore batch
            ? batch.compareAndSetAll(all)
            : all.stream()
                .map(
                    swap ->
                        store.compareAndSet(
                            swap.space(), swap.name(), swap.expected(), swap.mark()))
                .toList();
    int at = 0;
    for (Map.Entry<Job, Step.CompareAndSet> entry : steps.entrySet()) {
      List<Boolean> own = raised.subList(at, at + entry.getValue().swaps().size());
      at += own.size();
      entry.getKey().advance(() -> entry.getValue().then().apply(own));
    }
  }

  private void add(Map<Job, Step.Add> steps) {
    List<Increment> all = new ArrayList<>();
    for (Step.Add step : steps.values()) {
      all.add(step.increment());
    }
    List<Added> results =
        store instanceof BatchStore batch
            ? batch.addAll(all)
            : List.of(new Added(store.add(all.get(0).name(), all.get(0).amount()), null));
    int at = 0;
    for (Map.Entry<Job, Step.Add> entry : steps.entrySet()) {
      Added added = results.get(at++);
      StoreException refusal = added.refusal();
      if (refusal != null) {
        entry.getKey().fail(refusal);
      } else {
        entry.getKey().advance(() -> entry.getValue().then().apply(added.mark()));
      }
    }
  }
}
