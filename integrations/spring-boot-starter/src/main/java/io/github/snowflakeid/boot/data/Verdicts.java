package io.github.snowflakeid.boot.data;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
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
  private static final Map<RowKey, Integer> SHARED = new ConcurrentHashMap<>();

  private final Map<RowKey, Boolean> newByKey;
  private final Map<RowKey, Boolean> beingWritten = new ConcurrentHashMap<>();
  private final @Nullable Verdicts outer;
  private volatile boolean shared;

  /** Takes the verdicts of the call around this one too, as of a repository around its template. */
  Verdicts(Map<RowKey, Boolean> newByKey, @Nullable Verdicts outer) {
    this.newByKey = new ConcurrentHashMap<>(newByKey);
    this.outer = outer;
  }

  static @Nullable Verdicts current() {
    return CURRENT.get();
  }

  /** Returns the verdict of this thread's call, or else that of {@code unjudged}. */
  static boolean isNew(RowKey key, Predicate<RowKey> unjudged) {
    Verdicts current = CURRENT.get();
    Boolean isNew = current == null ? null : current.find(key);
    if (isNew == null && current != null) {
      isNew = current.beingWritten.get(key);
    }
    return isNew != null ? isNew : unjudged.test(key);
  }

  /** Whether a running reactive call has found a key to be new. */
  static boolean isShared(RowKey key) {
    return SHARED.containsKey(key);
  }

  /** Returns whether a key is new, or null if neither this call nor one around it has judged it. */
  @Nullable Boolean find(RowKey key) {
    Boolean isNew = newByKey.get(key);
    return (isNew != null || outer == null) ? isNew : outer.find(key);
  }

  /** Drops the verdict on a row that is being written, so a listener that saves it asks anew. */
  void forget(RowKey key) {
    if (Boolean.TRUE.equals(newByKey.remove(key)) && shared) {
      SHARED.computeIfPresent(key, (same, calls) -> calls == 1 ? null : calls - 1);
    }
    if (outer != null) {
      outer.forget(key);
    }
  }

  /** Keeps a forgotten verdict for this call's own questions. Calls within it still ask anew. */
  void keepForThisCall(RowKey key, boolean isNew) {
    beingWritten.put(key, isNew);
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
    newByKey.keySet().forEach(this::forget);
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
