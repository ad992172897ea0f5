package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of all stores on servers use. */
public final class StoreChecks {
  /** Every password in a test holds this, and no message or log may. */
  public static final String SECRET = "s3cr3t";

  /** A timeout that a loaded machine does not reach. */
  public static final Duration PATIENT = Duration.ofMinutes(1);

  private StoreChecks() {}

  /** Takes options as keys and values in turn. */
  public static StoreSettings settings(String url, String namespace, String... options) {
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      map.put(options[i], options[i + 1]);
    }
    return new StoreSettings(url, namespace, PATIENT, map);
  }

  public static void assertRefused(ThrowingCallable call, String... words) {
    StoreException failure = failureOf(call);
    assertThat(failure).hasMessageContainingAll(words);
    assertThat(failure.isRefusal()).as(failure.getMessage()).isTrue();
  }

  public static void assertUnavailable(ThrowingCallable call) {
    StoreException failure = failureOf(call);
    assertThat(failure.isRefusal()).as(failure.getMessage()).isFalse();
  }

  /** Returns a call's failure, having checked that neither it nor any log shows the secret. */
  public static StoreException failureOf(ThrowingCallable call) {
    try (Logs logs = new Logs()) {
      StoreException failure = catchThrowableOfType(StoreException.class, call);
      assertThat(failure).hasNoCause().hasNoSuppressedExceptions().hasMessageNotContaining(SECRET);
      assertThat(logs.containing(SECRET)).isEmpty();
      return failure;
    }
  }

  public static void eventually(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENT.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline).as("waiting until " + what).isNegative();
      LockSupport.parkNanos(20_000_000);
    }
  }

  public static <T> CompletableFuture<T> onNewThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  public static boolean hasThread(String namePattern) {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().matches(namePattern));
  }
}
