package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open store, and the jobs that wait for it. Generators with equal addresses share one.
 *
 * <p>One thread works through the jobs, in {@link Round}s, and ends when none are left. So callers
 * wait for a job, with their own deadline, and never for the store; a crowd of names costs a few
 * round trips and one thread; and no call spends the server's time in a queue.
 */
public final class StoreQueue {
  /** Spares a steady stream of {@code block=1} calls a new thread for each. */
  private static final long LINGER_MILLIS = 100;

  /** Its monitor also guards each queue's {@link #users}. */
  private static final List<StoreQueue> OPEN = new ArrayList<>();

  private final StoreAddress address;
  private final Platform platform;
  private final Store store;
  private int users = 1;

  private List<Job> waiting = new ArrayList<>();
  private volatile boolean draining;
  private boolean lingering;
  private volatile boolean bypassed;

  private StoreQueue(StoreAddress address, Platform platform) {
    this.address = address;
    this.platform = platform;
    store = address.open();
  }

  /** Returns the address's queue, which goes back through {@link #release}. */
  public static StoreQueue open(StoreAddress address, Platform platform) {
    StoreQueue shared = join(address, platform);
    if (shared != null) {
      return shared;
    }
    // A provider loads classes, which must not happen under a lock.
    StoreQueue made = new StoreQueue(address, platform);
    synchronized (OPEN) {
      shared = join(address, platform);
      if (shared == null) {
        OPEN.add(made);
        return made;
      }
    }
    if (made.store != shared.store) {
      made.store.close();
    }
    return shared;
  }

  private static @Nullable StoreQueue join(StoreAddress address, Platform platform) {
    synchronized (OPEN) {
      for (StoreQueue queue : OPEN) {
        if (queue.platform == platform && queue.address.equals(address)) {
          queue.users++;
          return queue;
        }
      }
      return null;
    }
  }

  /** Closes the store once its last user has released it. */
  public void release() {
    synchronized (OPEN) {
      if (--users > 0) {
        return;
      }
      OPEN.remove(this);
    }
    synchronized (this) {
      notifyAll();
    }
    store.close();
  }

  public Store store() {
    return store;
  }

  /**
   * Whether the store is another's work. Its client may need a class that the caller is just
   * initialising, for which another thread would wait forever, so a first call uses {@link #run}.
   */
  public boolean isForeign() {
    return !(store instanceof BatchStore);
  }

  /** See {@link BatchStore#timeFloorMillis}. */
  public long timeFloorMillis() {
    return store instanceof BatchStore batch ? batch.timeFloorMillis() : 0;
  }

  /** Has the job run, once. A caller whom an {@code Error} has interrupted may call this again. */
  public void submit(Job job) {
    synchronized (this) {
      if (!job.queued) {
        waiting.add(job);
        job.queued = true;
      }
      notifyAll();
    }
    wake();
  }

  /** Runs a job to its end on this thread. */
  public void run(Job job) {
    List<Job> jobs = new ArrayList<>();
    for (play(jobs, List.of(job)); !jobs.isEmpty(); ) {
      play(jobs, List.of());
    }
  }

  /**
   * Runs a task that may call {@link #runOneStep}, unless the store is busy or could hold its
   * caller up. That spares a lone caller two hand-offs between threads, and leaves crowds to the
   * queue.
   */
  public void whileIdle(Runnable task) {
    if (!(store instanceof BatchStore batch) || !batch.boundsItsCalls()) {
      return;
    }
    synchronized (this) {
      if (bypassed || !waiting.isEmpty() || (draining && !lingering)) {
        return;
      }
      bypassed = true;
    }
    try {
      task.run();
    } finally {
      bypassed = false;
    }
  }

  /** Makes one call of the store on this thread. A job that needs more ends with nothing. */
  public void runOneStep(Job job) {
    play(new ArrayList<>(), List.of(job));
    job.advance(() -> Step.End.NOTHING_RESERVED);
  }

  /** Sees to it that a thread works on what waits, also after an {@code Error} stopped another. */
  public void wake() {
    synchronized (this) {
      if (draining || waiting.isEmpty()) {
        return;
      }
      draining = true;
    }
    boolean started = false;
    try {
      platform.background("snowflakeid-renewal", this::drain);
      started = true;
    } catch (OutOfMemoryError noThread) {
      drain();
      started = true;
    } finally {
      if (!started) {
        draining = false;
      }
    }
  }

  private void drain() {
    List<Job> active = new ArrayList<>();
    try {
      for (List<Job> fresh = take(true);
          !fresh.isEmpty() || !active.isEmpty();
          fresh = take(active.isEmpty())) {
        if (isForeign()) {
          // It has no batches, and one name's refusal must not fail the others.
          active.addAll(fresh);
          run(active.remove(0));
        } else {
          play(active, fresh);
        }
      }
    } catch (Error e) {
      failAll(active, e);
      throw e;
    } finally {
      draining = false;
      wake();
    }
  }

  private static void failAll(List<Job> jobs, Error cause) {
    for (Job job : jobs) {
      try {
        job.fail(cause);
      } catch (Error again) {
        // As when no thread is left for this job's retry. The others must end all the same.
      }
    }
  }

  private synchronized List<Job> take(boolean mayLinger) {
    if (mayLinger && waiting.isEmpty()) {
      lingering = true;
      platform.linger(this, LINGER_MILLIS);
      lingering = false;
    }
    List<Job> taken = waiting;
    waiting = new ArrayList<>();
    return taken;
  }

  /** Begins the fresh jobs, takes all one step further, and keeps those that have not ended. */
  private void play(List<Job> active, List<Job> fresh) {
    // Clients give up at once on an interrupted thread.
    boolean interrupted = Thread.interrupted();
    try {
      active.addAll(fresh);
      for (Job job : fresh) {
        job.advance(job::begin);
      }
      new Round(store, active).play();
      active.removeIf(job -> job.step == null);
    } catch (Error e) {
      failAll(active, e);
      throw e;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
