package io.github.snowflakeid.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.tools.ExecFileLoader;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;

/** Each agent before and after ours. Both must do their work on the same class. */
class OtherAgentsIT {
  private static final Path AGENTS = Path.of("target/dependency").toAbsolutePath();
  private static final String ORDER = Instrumented.Order.class.getName();

  @TempDir Path folder;

  private List<String> run(String name, boolean oursFirst, String agent, String... options) {
    Jvm jvm = Jvm.in(folder).counting().testClassPath().options(options);
    String other = "-javaagent:" + agent;
    jvm = oursFirst ? jvm.agent().options(other) : jvm.options(other).agent();
    return jvm.run(Instrumented.class.getName(), name).succeeded().lines();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void jacocosReportMatchesTheClassOnDisk(boolean oursFirst) throws IOException {
    assertThat(run("jacoco", oursFirst, AGENTS.resolve("org.jacoco.agent-runtime.jar").toString()))
        .containsExactly("1 2 42");
    ExecFileLoader data = new ExecFileLoader();
    data.load(folder.resolve("jacoco.exec").toFile());
    CoverageBuilder coverage = new CoverageBuilder();
    try (InputStream file = getClass().getResourceAsStream("Instrumented$Order.class")) {
      new Analyzer(data.getExecutionDataStore(), coverage).analyzeClass(file, ORDER);
    }
    assertThat(coverage.getClasses())
        .singleElement()
        .matches(order -> order.getMethodCounter().getCoveredCount() == 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void mockitosInlineMocksWorkAndRealObjectsStillGetIds(boolean oursFirst) {
    // A mock takes a path that Mockito adds to the constructor. If that comes first, it is woven.
    assertThat(run("mockito", oursFirst, Machine.locationOf(Mockito.class).toString()))
        .containsExactly("mock 99, spy 1", oursFirst ? "1 2 42" : "1 3 42");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void openTelemetryTracesAWovenClass(boolean oursFirst) {
    List<String> lines =
        run(
            "opentelemetry",
            oursFirst,
            AGENTS.resolve("opentelemetry-javaagent.jar").toString(),
            "-Dotel.traces.exporter=none",
            "-Dotel.metrics.exporter=none",
            "-Dotel.logs.exporter=none",
            // No detector runs, so none asks a cloud's metadata service.
            "-Dotel.java.enabled.resource.providers=none",
            "-Dotel.instrumentation.methods.include=" + ORDER + "[isTraced]");
    assertThat(lines).containsExactly("traced true", "1 2 42");
  }
}
