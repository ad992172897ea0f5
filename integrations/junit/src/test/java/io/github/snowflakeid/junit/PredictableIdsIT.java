package io.github.snowflakeid.junit;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import java.io.IOException;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** This JVM has no {@code -javaagent}, so each filled field also shows that the agent attached. */
class PredictableIdsIT {
  static class Order {
    @SnowflakeId long id;
  }

  static class Invoice {
    @SnowflakeId("invoices")
    long id;
  }

  static class Receipt {
    @SnowflakeId(value = "receipts", format = "R-{serial:3}")
    String number;
  }

  @RepeatedTest(2)
  @PredictableIds
  void eachTestCountsFromOneAcrossAllNames() {
    assertThat(new long[] {new Order().id, new Invoice().id, SnowflakeIds.next()})
        .containsExactly(1, 2, 3);
  }

  @RepeatedTest(2)
  @PredictableIds
  void serialNumbersCountFromOne() {
    assertThat(new Receipt().number + " " + new Receipt().number).isEqualTo("R-001 R-002");
  }

  @TestFactory
  @PredictableIds
  Stream<DynamicTest> dynamicTestsGoOnWithTheirFactorysCount() {
    assertThat(new Order().id).isOne();
    return Stream.of(2L, 3L)
        .map(id -> dynamicTest("ID " + id, () -> assertThat(new Order().id).isEqualTo(id)));
  }

  @Test
  void otherTestsGetOrdinaryIds() {
    assertOrdinary(new Order());
  }

  @Test
  void parallelTestsDoNotShareTheCount() {
    TestExecutionSummary summary = run(Interleaved.class);
    assertThat(summary.getFailures()).extracting(failure -> failure.getException()).isEmpty();
    assertThat(summary.getTestsSucceededCount()).isEqualTo(Interleaved.TESTS);
  }

  @Test
  void failureIsReportedAsThrownAndEndsTheCount() {
    assertThat(run(Failing.class).getFailures())
        .extracting(failure -> failure.getException())
        .containsExactly(Failing.FAILURE);
    assertOrdinary(new Order());
  }

  @Nested
  @PredictableIds
  class OneCountRunsThroughAllSteps {
    private final Order field = new Order();

    @BeforeEach
    void before() {
      assertThat(field.id).isOne();
      assertThat(new Order().id).isEqualTo(2);
    }

    @Test
    void onOneThread() {
      assertThat(new Order().id).isEqualTo(3);
    }

    @Test
    @Timeout(value = 5, unit = MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void onTheThreadOfATimeout() {
      assertThat(new Order().id).isEqualTo(3);
    }

    @AfterEach
    void after() {
      assertThat(new Order().id).isEqualTo(4);
    }
  }

  @Nested
  @PredictableIds
  class StaticField {
    private static final Order SHARED = new Order();

    @RepeatedTest(2)
    void holdsNoIdThatATestDraws() {
      assertOrdinary(SHARED);
      assertThat(new Order().id).isOne();
    }
  }

  @Nested
  @PredictableIds
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  class SharedInstance {
    private final Order shared = new Order();

    @RepeatedTest(2)
    void holdsNoIdThatATestDraws() {
      assertOrdinary(shared);
      assertThat(new Order().id).isOne();
    }
  }

  @PredictableIds
  @Execution(ExecutionMode.CONCURRENT)
  static class Interleaved {
    static final int TESTS = 4;
    private static final CyclicBarrier IN_STEP = new CyclicBarrier(TESTS);

    @RepeatedTest(TESTS)
    void drawInStep() throws Exception {
      for (int expected = 1; expected <= 20; expected++) {
        IN_STEP.await(1, MINUTES);
        assertThat(new Order().id).isEqualTo(expected);
      }
    }
  }

  @PredictableIds
  static class Failing {
    @SuppressWarnings("StaticAssignmentOfThrowable") // The outer test looks for this very object.
    static final IOException FAILURE = new IOException("a checked exception");

    @Test
    void fails() throws IOException {
      throw FAILURE;
    }
  }

  private static void assertOrdinary(Order order) {
    assertThat(order.id).isGreaterThan(Integer.MAX_VALUE);
  }

  private static TestExecutionSummary run(Class<?> tests) {
    String parallel = "junit.jupiter.execution.parallel.";
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(tests))
                .configurationParameter(
                    parallel + "enabled",
                    String.valueOf(tests.isAnnotationPresent(Execution.class)))
                .configurationParameter(parallel + "config.strategy", "fixed")
                .configurationParameter(parallel + "config.fixed.parallelism", "8")
                .build(),
            listener);
    return listener.getSummary();
  }
}
