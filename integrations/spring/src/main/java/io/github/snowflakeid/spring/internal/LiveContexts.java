package io.github.snowflakeid.spring.internal;

import io.github.snowflakeid.internal.generator.GeneratorRegistry;
import io.github.snowflakeid.internal.generator.Generators;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Decides which context serves constructors, which know of none: the latest live one that has
 * something of its own to say about IDs. One that has not serves only while there is no other.
 */
final class LiveContexts {
  /** Oldest first. */
  private static final Deque<ContextGenerators> CLAIMING = new ArrayDeque<>();

  private static final Deque<ContextGenerators> WAITING = new ArrayDeque<>();

  /**
   * An application that has ended stays in charge until another begins. Its late threads would
   * otherwise read no settings, and count from 1 in the default folder.
   */
  private static @Nullable ContextGenerators ended;

  private static @Nullable GeneratorRegistry active;

  private LiveContexts() {}

  /** Takes a new context. One that repeats a live one's settings is taken for its helper. */
  static synchronized void begin(ContextGenerators context) {
    boolean claims =
        !context.ownSettings.isEmpty()
            && CLAIMING.stream().noneMatch(live -> live.ownSettings.equals(context.ownSettings));
    (claims ? CLAIMING : WAITING).add(context);
    ended = null;
    activate();
  }

  static synchronized void claim(ContextGenerators context) {
    if (CLAIMING.remove(context) || WAITING.remove(context)) {
      CLAIMING.add(context);
      activate();
    }
  }

  static synchronized void end(ContextGenerators context, boolean lingers) {
    boolean claimed = CLAIMING.remove(context);
    WAITING.remove(context);
    if (claimed) {
      ended = lingers ? context : ended;
      WAITING.stream()
          .filter(twin -> !twin.ownSettings.isEmpty())
          .filter(twin -> twin.ownSettings.equals(context.ownSettings))
          .findFirst()
          .ifPresent(LiveContexts::claim);
    }
    activate();
  }

  private static void activate() {
    ContextGenerators serving = CLAIMING.isEmpty() ? ended : CLAIMING.getLast();
    serving = serving != null ? serving : WAITING.peekFirst();
    GeneratorRegistry previous = active;
    GeneratorRegistry next = serving == null ? null : serving.registry();
    if (next != null) {
      Generators.activate(next);
    }
    if (previous != null && previous != next) {
      Generators.deactivate(previous);
    }
    active = next;
  }
}
