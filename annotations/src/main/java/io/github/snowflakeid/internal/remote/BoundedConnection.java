package io.github.snowflakeid.internal.remote;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.snowflakeid.store.StoreException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a server, used for one call at a time, each with a deadline.
 *
 * <p>No client bounds everything (name look-ups, a pool's queue), so a worker thread owns the
 * connection and callers only wait for it. That also keeps a call out of whatever transaction is
 * bound to the caller's thread. A worker whose call fails or is late is retired: it closes its
 * connection when the client's own timeouts let it go, and the next call gets a new worker. An idle
 * worker retires itself. Nothing is ever sent twice.
 *
 * @param <C> the client's connection
 */
public final class BoundedConnection<C> implements Caller<C> {
  /** How to use one kind of client. */
  public interface Client<C> {
    C connect() throws Exception;

    /** Probes a connection that has lain unused, without changing anything. */
    boolean isAlive(C connection) throws Exception;

    void close(C connection) throws Exception;

    /** Whether the connection goes back to a pool after every call. */
    default boolean borrows() {
      return false;
    }

    /** Describes a failure without any secret. */
    StoreException explain(Throwable failure, boolean connected);
  }

  /** Longer than the pause between a busy generator's renewals at the default horizon. */
  public static final Duration IDLE = Duration.ofSeconds(30);

  /** A connection used this recently is not probed, so a busy line takes one round trip a call. */
  private static final long FRESH = 250_000_000;

  private final String server;
  private final Client<C> client;
  private final long timeout;
  private final long idle;
  private final ReentrantLock turn = new ReentrantLock(true);

  /** Guards the fields below, and each worker's {@code next} and {@code connecting}. */
  private final ReentrantLock state = new ReentrantLock();

  private final Condition changed = state.newCondition();
  private @Nullable Worker worker;
  private boolean closed;

  /** Takes the server's name as the subject of a sentence. */
  public BoundedConnection(String server, Client<C> client, Duration timeout, Duration idle) {
    this.server = server;
    this.client = client;
    this.timeout = timeout.toNanos();
    this.idle = idle.toNanos();
  }

  /** Returns the work's result within the timeout. An interrupt is kept for the caller. */
  @Override
  public <T> T call(Work<C, T> work) {
    long deadline = System.nanoTime() + timeout;
    if (!await(deadline, nanos -> turn.tryLock(nanos, NANOSECONDS))) {
      throw late();
    }
    try {
      Call<T> call = new Call<>(work);
      Worker assigned = assign(call);
      if (!await(deadline, call::endsWithin)) {
        retire(assigned);
        throw late();
      }
      return call.outcome();
    } finally {
      turn.unlock();
    }
  }

  /** Waits, up to the timeout, until the connection is closed. */
  @Override
  public void close() {
    Worker last;
    state.lock();
    try {
      closed = true;
      last = worker;
    } finally {
      state.unlock();
    }
    if (last != null) {
      retire(last);
      await(
          System.nanoTime() + timeout,
          nanos -> {
            NANOSECONDS.timedJoin(last.thread, nanos);
            return true;
          });
    }
  }

  private Worker assign(Call<?> call) {
    state.lock();
    try {
      if (closed) {
        throw StoreException.refused("The store is closed.");
      }
      if (worker == null) {
        Worker fresh = new Worker();
        fresh.thread.start();
        worker = fresh;
      }
      worker.next = call;
      changed.signalAll();
      return worker;
    } catch (OutOfMemoryError noThread) {
      throw StoreException.unavailable("No thread could be started to call the store.");
    } finally {
      state.unlock();
    }
  }

  private void retire(Worker retired) {
    state.lock();
    try {
      if (worker == retired) {
        worker = null;
      }
      // This ends a wait for a pool. Later on, it would close the files of an embedded database.
      if (retired.connecting) {
        retired.thread.interrupt();
      }
      changed.signalAll();
    } finally {
      state.unlock();
    }
  }

  private StoreException late() {
    return StoreException.unavailable(
        server + " did not answer within " + timeout / 1_000_000 + " ms.");
  }

  private interface Wait {
    boolean upTo(long nanos) throws InterruptedException;
  }

  private static boolean await(long deadline, Wait wait) {
    try {
      return wait.upTo(deadline - System.nanoTime());
    } catch (InterruptedException e) {
      boolean done = await(deadline, wait);
      Thread.currentThread().interrupt();
      return done;
    }
  }

  private final class Call<T> {
    private final Work<C, T> work;
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private volatile @Nullable StoreException failure;

    Call(Work<C, T> work) {
      this.work = work;
    }

    boolean endsWithin(long nanos) throws InterruptedException {
      try {
        result.get(nanos, NANOSECONDS);
        return true;
      } catch (ExecutionException e) {
        return true;
      } catch (TimeoutException e) {
        return false;
      }
    }

    void fail(StoreException cause) {
      failure = cause;
      result.completeExceptionally(cause);
    }

    T outcome() {
      if (failure != null) {
        throw failure;
      }
      return result.join();
    }
  }

  private final class Worker implements Runnable {
    // Inherited thread locals could carry the caller's transaction or tenant.
    private final Thread thread = new Thread(null, this, "snowflakeid-store", 0, false);
    private @Nullable Call<?> next;
    private boolean connecting;
    private @Nullable C connection;
    private long usedAt;

    Worker() {
      thread.setDaemon(true);
    }

    @Override
    public void run() {
      for (Call<?> call = take(); call != null; call = take()) {
        serve(call);
      }
      disconnect();
    }

    private @Nullable Call<?> take() {
      state.lock();
      try {
        for (long left = idle; worker == this && next == null && left > 0; ) {
          left = changed.awaitNanos(left);
        }
      } catch (InterruptedException e) {
        // A container that stops its threads ends the idle wait early.
      } finally {
        state.unlock();
      }
      state.lock();
      try {
        if (next != null && worker != this) {
          next.fail(StoreException.unavailable("The store was closed during the call."));
        }
        Call<?> call = worker == this ? next : null;
        next = null;
        if (call == null) {
          retire(this);
        }
        return call;
      } finally {
        state.unlock();
      }
    }

    private <T> void serve(Call<T> call) {
      try {
        T value = call.work.apply(connection());
        usedAt = System.nanoTime();
        if (client.borrows()) {
          disconnect();
        }
        call.result.complete(value);
      } catch (Exception | Error e) {
        retire(this);
        call.fail(
            e instanceof StoreException known ? known : client.explain(e, connection != null));
      }
    }

    private C connection() throws Exception {
      if (connection != null && System.nanoTime() - usedAt > FRESH && !isAlive(connection)) {
        disconnect();
      }
      if (connection == null) {
        setConnecting(true);
        C opened;
        try {
          opened = client.connect();
          connection = opened;
        } finally {
          setConnecting(false);
        }
        return opened;
      }
      return connection;
    }

    /** Also stops a worker whose caller has given up from sending anything. */
    private void setConnecting(boolean value) {
      state.lock();
      try {
        connecting = value && worker == this;
        if (worker != this) {
          Thread.interrupted();
          throw late();
        }
      } finally {
        state.unlock();
      }
    }

    private boolean isAlive(C unused) {
      try {
        return client.isAlive(unused);
      } catch (Exception dead) {
        return false;
      }
    }

    private void disconnect() {
      C old = connection;
      connection = null;
      try {
        if (old != null) {
          client.close(old);
        }
      } catch (Exception broken) {
        // The connection is given up either way.
      }
    }
  }
}
