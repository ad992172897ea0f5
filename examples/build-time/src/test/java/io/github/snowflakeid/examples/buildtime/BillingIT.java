package io.github.snowflakeid.examples.buildtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BillingIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void wovenClassesNeedOnlyTheAnnotationsJar(int jdk) {
    assertThat(run(Jvm.in(folder).jdk(jdk)).lines()).containsExactly("Payment[id=2, invoice=1]");
  }

  @Test
  void theAgentOnTopDrawsNoSecondId() {
    assertThat(run(Jvm.in(folder).agent()).lines()).containsExactly("Payment[id=2, invoice=1]");
  }

  private static Child run(Jvm jvm) {
    return jvm.counting()
        .classPath(Machine.locationOf(Billing.class), Machine.jar("annotations"))
        .run(Billing.class.getName())
        .succeeded();
  }
}
