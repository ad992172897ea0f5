package io.github.snowflakeid.internal.remote;

import static io.github.snowflakeid.testing.StoreChecks.PATIENT;
import static io.github.snowflakeid.testing.StoreChecks.SECRET;
import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.assertUnavailable;
import static io.github.snowflakeid.testing.StoreChecks.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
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
