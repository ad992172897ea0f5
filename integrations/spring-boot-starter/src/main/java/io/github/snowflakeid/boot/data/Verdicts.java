package io.github.snowflakeid.boot.data;

import io.github.snowflakeid.boot.data.Mapping.Key;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Which entities of one running call are new. Nothing outlives the call, so a rollback or another
 * process leaves nothing to correct.
 *
 * <p>A blocking call keeps its verdicts on its thread. A reactive one also {@linkplain #share
 * shares} its new keys with all threads, since Spring Data asks from any. Only the owner withdraws
 * a key, so the worst that a concurrent call can suffer is a duplicate-key error, never a lost row.
 */
final class Verdicts {
  private static final ThreadLocal<@Nullable Verdicts> CURRENT = new ThreadLocal<>();

  /** For each shared key, the number of calls that share it. */
  private static final Map<Key, Integer> SHARED = new ConcurrentHashMap<>();

  private final Map<Key, Boolean> newByKey;
  private final @Nullable Verdicts outer;
  private volatile boolean shared;

  /** Takes the verdicts of the call around this one too, as of a repository around its template. */
  Verdicts(Map<Key, Boolean> newByKey, @Nullable Verdicts outer) {
    this.newByKey = new ConcurrentHashMap<>(newByKey);
    this.outer = outer;
  }

  static @Nullable Verdicts current() {
    return CURRENT.get();
  }

  static boolean isNew(Key key) {
    Verdicts current = CURRENT.get();
    Boolean isNew = current == null ? null : current.find(key);
    return isNew != null ? isNew : SHARED.containsKey(key);
  }

  /** Returns whether a key is new, or null if neither this call nor one around it has judged it. */
  @Nullable Boolean find(Key key) {
    Boolean isNew = newByKey.get(key);
    return isNew != null || outer == null ? isNew : outer.find(key);
  }

  /** Notes that a row is being written, so that a listener that saves it again updates it. */
  void markStored(Key key) {
    if (newByKey.replace(key, true, false) && shared) {
      SHARED.computeIfPresent(key, (same, calls) -> calls == 1 ? null : calls - 1);
    }
    if (outer != null) {
      outer.markStored(key);
    }
  }

  Verdicts share() {
    shared = true;
    newByKey.forEach(
        (key, isNew) -> {
          if (isNew) {
            SHARED.merge(key, 1, Integer::sum);
          }
        });
    return this;
  }

  void withdraw() {
    newByKey.keySet().forEach(this::markStored);
  }

  @Nullable Object proceed(MethodInvocation invocation) throws Throwable {
    Verdicts before = CURRENT.get();
    CURRENT.set(this);
    try {
      return invocation.proceed();
    } finally {
      CURRENT.set(before);
    }
  }
}
