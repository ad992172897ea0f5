package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.stores.BatchStore;
import io.github.snowflakeid.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@link FaultyStore} as our own stores are: a whole batch is one call. */
final class BatchingStore extends FaultyStore implements BatchStore {
  /** A fault for controls: a batch raises its last mark only, and reports that it raised all. */
  boolean raisesOnlyTheLast;

  /** A fault for controls: every other add is answered from numbers that were reserved earlier. */
  boolean reservesAhead;

  boolean bounded;

  private long aheadFrom;
  private long aheadTo;

  @Override
  public boolean boundsItsCalls() {
    return bounded;
  }

  @Override
  public List<Added> addAll(List<Increment> increments) {
    increments.forEach(increment -> amounts.add(increment.amount()));
    return write(() -> increments.stream().map(this::added).toList());
  }

  private Added added(Increment increment) {
    long amount = increment.amount();
    if (reservesAhead && aheadTo - aheadFrom < amount) {
      aheadTo = data.add(increment.name(), 2 * amount);
      aheadFrom = aheadTo - 2 * amount;
    }
    try {
      aheadFrom += amount;
      return new Added(reservesAhead ? aheadFrom : data.add(increment.name(), amount), null);
    } catch (StoreException e) {
      return new Added(0, e);
    }
  }

  @Override
  public List<Boolean> compareAndSetAll(List<Swap> swaps) {
    return write(
        () ->
            swaps.stream()
                .map(
                    swap ->
                        (raisesOnlyTheLast && !swap.equals(swaps.get(swaps.size() - 1)))
                            || data.compareAndSet(
                                swap.space(), swap.name(), swap.expected(), swap.mark()))
                .toList());
  }

  @Override
  public Map<String, String> defineAll(Map<String, String> definitions) {
    Map<String, String> stored = new HashMap<>(definitions);
    return call(
        () -> {
          stored.replaceAll(data::define);
          return stored;
        });
  }
}
