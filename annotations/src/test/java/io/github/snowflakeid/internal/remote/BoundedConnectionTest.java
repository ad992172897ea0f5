package io.github.snowflakeid.internal.remote;

import static io.github.snowflakeid.testing.StoreChecks.PATIENT;
import static io.github.snowflakeid.testing.StoreChecks.SECRET;
import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.assertUnavailable;
import static io.github.snowflakeid.testing.StoreChecks.eventually;
import static io.github.snowflakeid.testing.StoreChecks.onNewThread;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoundedConnectionTest {
  private final AtomicInteger opened = new AtomicInteger();
  private final List<Integer> closed = new CopyOnWriteArrayList<>();
  private final Semaphore mayConnect = new Semaphore(100);

  @Test
  void failedCallIsNotRepeatedAndTheNextGetsANewConnection() {
    BoundedConnection<Integer> line = line(PATIENT, PATIENT);
    AtomicInteger tries = new AtomicInteger();
    assertUnavailable(
        () ->
            line.call(
                connection -> {
                  tries.incrementAndGet();
                  throw new IOException(SECRET);
                }));
    assertThat(tries).hasValue(1);
    assertThat(line.<Integer>call(connection -> connection)).isEqualTo(2);
    line.close();
    eventually("both are closed", () -> closed.size() == 2);
  }

  @Test
  void connectionThatComesAfterTheDeadlineSendsNothing() {
    mayConnect.drainPermits();
    BoundedConnection<Integer> line = line(Duration.ofMillis(50), PATIENT);
    AtomicInteger sent = new AtomicInteger();
    eventually(
        "a worker is stuck in connecting",
        () -> {
          assertUnavailable(() -> line.call(connection -> sent.incrementAndGet()));
          return mayConnect.hasQueuedThreads();
        });
    mayConnect.release(100);
    eventually("it is closed", () -> !closed.isEmpty());
    assertThat(sent).hasValue(0);
  }

  @Test
  void idleLineEndsItsThreadAndItsConnection() throws InterruptedException {
    Thread worker = line(PATIENT, Duration.ofMillis(10)).call(connection -> Thread.currentThread());
    worker.join(PATIENT.toMillis());
    assertThat(worker.isAlive()).isFalse();
    assertThat(closed).containsExactly(1);
  }

  @Test
  void interruptedCallerGetsItsResultAndKeepsItsFlag() {
    BoundedConnection<Integer> line = line(PATIENT, PATIENT);
    Thread.currentThread().interrupt();
    int connection = line.call(opened -> opened);
    line.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(closed).containsExactly(connection);
  }

  @Test
  void timeInTheQueueNeitherCountsAgainstTheServerNorDropsTheConnection() {
    BoundedConnection<Integer> line = line(Duration.ofSeconds(1), PATIENT);
    List<CompletableFuture<Integer>> calls =
        Stream.generate(() -> onNewThread(() -> line.call(BoundedConnectionTest::slowly)))
            .limit(60)
            .toList();
    List<Integer> served =
        calls.stream().map(call -> call.exceptionally(late -> 0).join()).toList();
    assertThat(served).as("some are served, and the rest time out").containsOnly(0, 1);
    assertThat(line.<Integer>call(connection -> connection)).isOne();
    line.close();
  }

  @Test
  void stackOverflowAnywhereInACallLeavesItUsable() throws InterruptedException {
    BoundedConnection<Integer> line = line(PATIENT, PATIENT);
    Caller.Work<Integer, Integer> work = connection -> connection;
    line.call(work);
    AtomicInteger overflows = new AtomicInteger();
    Thread caller =
        new Thread(null, () -> callWhileUnwinding(line, work, overflows), "deep", 1 << 18);
    caller.start();
    caller.join();
    assertThat(overflows).hasPositiveValue();
    assertThat(line.call(work)).isOne();
    line.close();
  }

  @Test
  void clientRunsWithTheClassLoaderOfWhoeverOpenedTheStore() {
    BoundedConnection<Integer> line = line(PATIENT, PATIENT);
    CompletableFuture<ClassLoader> used =
        onNewThread(
            () -> {
              Thread.currentThread().setContextClassLoader(null);
              return line.call(connection -> Thread.currentThread().getContextClassLoader());
            });
    assertThat(used.join()).isSameAs(Thread.currentThread().getContextClassLoader());
    line.close();
  }

  private static Integer slowly(Integer connection) throws InterruptedException {
    Thread.sleep(25);
    return connection;
  }

  /** Tries the call with one more frame to spare each time, until it fits. */
  @SuppressWarnings("InfiniteRecursion") // The overflow is what is tested.
  private static void callWhileUnwinding(
      BoundedConnection<Integer> line,
      Caller.Work<Integer, Integer> work,
      AtomicInteger overflows) {
    try {
      callWhileUnwinding(line, work, overflows);
    } catch (StackOverflowError e) {
      overflows.incrementAndGet();
      line.call(work);
    }
  }

  @Test
  void closedLineOpensNothing() {
    BoundedConnection<Integer> line = line(PATIENT, PATIENT);
    line.close();
    assertRefused(() -> line.call(connection -> connection), "closed");
    assertThat(opened).hasValue(0);
  }

  private BoundedConnection<Integer> line(Duration timeout, Duration idle) {
    return new BoundedConnection<>(
        "The server",
        new BoundedConnection.Client<>() {
          @Override
          public Integer connect() {
            // Like a name look-up, this ignores interrupts.
            mayConnect.acquireUninterruptibly();
            return opened.incrementAndGet();
          }

          @Override
          public boolean isAlive(Integer connection) {
            return true;
          }

          @Override
          public void close(Integer connection) {
            closed.add(connection);
          }

          @Override
          public StoreException explain(Throwable failure, boolean connected) {
            return StoreException.unavailable("It failed.");
          }
        },
        timeout,
        idle);
  }
}
