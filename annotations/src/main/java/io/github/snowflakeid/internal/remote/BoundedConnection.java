package io.github.snowflakeid.internal.remote;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.store.StoreException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a server, used for one call at a time, each with a deadline.
 *
 * <p>No client bounds everything (name look-ups, a pool's queue), so a worker thread owns the
 * connection and callers only wait for it. That also keeps a call out of whatever transaction is
 * bound to the caller's thread. A worker is retired when its call fails, or has had the server to
 * itself for the whole timeout: it closes its connection when the client's own timeouts let it go,
 * and a new worker takes over the queue. An idle worker retires itself. Nothing is ever sent twice.
 *
 * <p>A caller holds no lock but this object's monitor, which even a stack overflow releases.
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

  /** Keeps the connection until it fails or is closed. */
  public static final Duration NEVER_IDLE = Duration.ofDays(36_500);

  /** A connection used this recently is not probed, so a busy one takes one round trip a call. */
  private static final long FRESH_NANOS = 250_000_000;

  private final String server;
  private final Client<C> client;
  private final long timeoutNanos;
  private final long idleNanos;

  /** Drivers find their plug-ins through it, and callers may be background threads. */
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

  // The monitor guards these, and each worker's two flags.
  private final Queue<Call<?>> waiting = new ConcurrentLinkedQueue<>();
  private @Nullable Worker worker;
  private long turnBeganNanos;
  private boolean closed;

  /** Takes the server's name as the subject of a sentence. */
  public BoundedConnection(String server, Client<C> client, Duration timeout, Duration idle) {
    this.server = server;
    this.client = client;
    timeoutNanos = timeout.toNanos();
    idleNanos = idle.toNanos();
  }

  /** Returns the work's result within the timeout. An interrupt is kept for the caller. */
  @Override
  public <T> T call(Work<C, T> work) {
    Call<T> call = new Call<>(work);
    submit(call);
    long deadline = System.nanoTime() + timeoutNanos;
    for (long left = timeoutNanos; left > 0; left = deadline - System.nanoTime()) {
      if (Platform.SYSTEM.await(call.ended, Math.min(left, retireIfOverdue()))) {
        return call.outcome();
      }
    }
    call.abandoned = true;
    retireIfOverdue();
    throw late();
  }

  /** Waits, up to the timeout, until the connection is closed. */
  @Override
  public void close() {
    Worker last;
    synchronized (this) {
      closed = true;
      for (Call<?> call = waiting.poll(); call != null; call = waiting.poll()) {
        call.fail(StoreException.unavailable("The store was closed during the call."));
      }
      last = worker;
      if (last == null) {
        return;
      }
      retire(last);
    }
    Platform.SYSTEM.await(last.disconnected, timeoutNanos);
  }

  private synchronized void submit(Call<?> call) {
    if (closed) {
      throw StoreException.refused("The store is closed.");
    }
    retireIfOverdue();
    Worker current = worker == null ? hire() : worker;
    if (current == null) {
      throw StoreException.unavailable("No thread could be started to call the store.");
    }
    if (!current.busy && waiting.isEmpty()) {
      turnBeganNanos = System.nanoTime();
    }
    notifyAll();
    waiting.add(call);
  }

  /** Returns how long it is until the call that has its turn can be overdue. */
  private synchronized long retireIfOverdue() {
    long left = turnBeganNanos + timeoutNanos - System.nanoTime();
    if (left <= 0 && worker != null && worker.busy) {
      retire(worker);
    }
    return left > 0 ? left : timeoutNanos;
  }

  private synchronized void retire(Worker retired) {
    // This ends a wait for a pool. Later on, it would close the files of an embedded database.
    if (retired.connecting) {
      retired.thread.interrupt();
    }
    if (worker == retired) {
      worker = null;
      notifyAll();
      waiting.removeIf(call -> call.abandoned);
      if (!waiting.isEmpty()) {
        hire();
      }
    }
  }

  private synchronized @Nullable Worker hire() {
    try {
      Worker fresh = new Worker();
      fresh.thread.start();
      worker = fresh;
      turnBeganNanos = System.nanoTime();
      return fresh;
    } catch (OutOfMemoryError noThread) {
      return null;
    }
  }

  private StoreException late() {
    return StoreException.unavailable(
        server + " did not answer within " + timeoutNanos / 1_000_000 + " ms.");
  }

  private final class Call<T> {
    private final Work<C, T> work;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean abandoned;
    private @Nullable T result;
    private @Nullable StoreException failure;

    Call(Work<C, T> work) {
      this.work = work;
    }

    void fail(StoreException cause) {
      failure = cause;
      ended.countDown();
    }

    @SuppressWarnings("NullAway") // The result is null only where T allows that.
    T outcome() {
      if (failure != null) {
        throw failure;
      }
      return result;
    }
  }

  private final class Worker implements Runnable {
    // Inherited thread locals could carry the caller's transaction or tenant.
    private final Thread thread = new Thread(null, this, "snowflakeid-store", 0, false);
    private final CountDownLatch disconnected = new CountDownLatch(1);
    private boolean busy;
    private boolean connecting;
    private @Nullable C connection;
    private long usedAtNanos;

    Worker() {
      thread.setDaemon(true);
      thread.setContextClassLoader(loader);
    }

    @Override
    public void run() {
      try {
        for (Call<?> call = take(); call != null; call = take()) {
          serve(call);
        }
      } catch (InterruptedException e) {
        // A container that stops its threads ends the idle wait early.
      } finally {
        retire(this);
        disconnect();
        disconnected.countDown();
      }
    }

    private @Nullable Call<?> take() throws InterruptedException {
      synchronized (BoundedConnection.this) {
        long idleAt = System.nanoTime() + idleNanos;
        for (long left = idleNanos; worker == this && left > 0; left = idleAt - System.nanoTime()) {
          Call<?> call = waiting.poll();
          if (call == null) {
            NANOSECONDS.timedWait(BoundedConnection.this, left);
          } else if (!call.abandoned) {
            busy = true;
            return call;
          }
        }
        return null;
      }
    }

    private <T> void serve(Call<T> call) {
      try {
        C open = connection();
        if (call.abandoned) {
          call.failure = late();
        } else {
          call.result = call.work.apply(open);
        }
        usedAtNanos = System.nanoTime();
        if (client.borrows()) {
          disconnect();
        }
        synchronized (BoundedConnection.this) {
          busy = false;
          turnBeganNanos = worker == this ? System.nanoTime() : turnBeganNanos;
        }
        call.ended.countDown();
      } catch (Exception | Error e) {
        StoreException failure =
            e instanceof StoreException known ? known : client.explain(e, connection != null);
        retire(this);
        call.fail(failure);
      }
    }

    private C connection() throws Exception {
      if (connection != null
          && System.nanoTime() - usedAtNanos > FRESH_NANOS
          && !isAlive(connection)) {
        disconnect();
      }
      if (connection != null) {
        return connection;
      }
      setConnecting(true);
      try {
        C opened = client.connect();
        connection = opened;
        return opened;
      } finally {
        setConnecting(false);
      }
    }

    /** Also stops a worker that was retired meanwhile from sending anything. */
    private void setConnecting(boolean value) {
      synchronized (BoundedConnection.this) {
        connecting = value && worker == this;
        if (worker != this) {
          Thread.interrupted();
          throw late();
        }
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
