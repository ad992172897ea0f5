package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.stores.Job;
import io.github.snowflakeid.internal.stores.Step;
import io.github.snowflakeid.store.StoreException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A question to the store that reserves nothing. */
final class Probe extends Job {
  final CountDownLatch done = new CountDownLatch(1);
  volatile @Nullable StoreException failure;

  private final Step question;
  private final Consumer<@Nullable StoreException> listener;

  /** The listener gets the failure or null, also when nobody waits any longer. */
  Probe(Step question, Consumer<@Nullable StoreException> listener) {
    this.question = question;
    this.listener = listener;
  }

  @Override
  protected Step begin() {
    return question;
  }

  @Override
  protected void end(boolean reserved, @Nullable StoreException failure) {
    this.failure = failure;
    try {
      listener.accept(failure);
    } finally {
      done.countDown();
    }
  }
}
