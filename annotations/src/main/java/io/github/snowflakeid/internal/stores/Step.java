package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A call that a reservation wants to make, and what it does with the answer. Reservations are
 * written as chains of steps, not as blocking calls, so that a {@link Round} can send the steps of
 * thousands together.
 */
public sealed interface Step {
  /** Gets the definition that is now stored. */
  record Define(String name, String definition, Function<String, Step> then) implements Step {}

  /** Gets at least the named mark, unless it is absent; with no name, all marks of the space. */
  record Read(String space, @Nullable String name, Function<Map<String, Long>, Step> then)
      implements Step {}

  /** Gets whether each mark was raised. */
  record CompareAndSet(List<Swap> swaps, Function<List<Boolean>, Step> then) implements Step {}

  /** Gets the counter's new mark. */
  record Add(Increment increment, LongFunction<Step> then) implements Step {}

  /** The end of a chain. */
  enum End implements Step {
    RESERVED,
    NOTHING_RESERVED
  }
}
