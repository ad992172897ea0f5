package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.store.StoreException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One chain of {@link Step}s in a {@link StoreQueue}. */
public abstract class Job {
  /** Guarded by the queue's monitor. */
  boolean queued;

  /** Null before the job's turn and after its end. */
  @Nullable Step step;

  private boolean ended;

  protected Job() {}

  /** Returns the first step. It runs when the job's turn has come, so it sees the latest demand. */
  protected abstract Step begin();

  /** Runs once, and must not block. A failed write's outcome is unknown. */
  protected abstract void end(boolean reserved, @Nullable StoreException failure);

  final void advance(Supplier<Step> next) {
    try {
      step = next.get();
    } catch (Exception | LinkageError e) {
      fail(e);
    }
    if (step instanceof Step.End end) {
      finish(end == Step.End.RESERVED, null);
    }
  }

  /** Leaves out any other message: only a StoreException is known to hold no secret. */
  final void fail(Throwable cause) {
    finish(
        false,
        cause instanceof StoreException known
            ? known
            : StoreException.unavailable(
                "The store's client failed with " + cause.getClass().getName() + "."));
  }

  private void finish(boolean reserved, @Nullable StoreException failure) {
    step = null;
    if (!ended) {
      ended = true;
      end(reserved, failure);
    }
  }
}
