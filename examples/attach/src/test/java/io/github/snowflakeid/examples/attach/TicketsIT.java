package io.github.snowflakeid.examples.attach;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TicketsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void attachingReweavesALoadedClass(int jdk) {
    assertThat(run(Jvm.in(folder).jdk(jdk)).succeeded().lines())
        .containsExactly("Ticket[id=0, title=before]", "Ticket[id=1, title=after]");
  }

  @Test
  void underTheFlagNothingNeedsToAttach() {
    assertThat(
            run(Jvm.in(folder).agent().options("-XX:+DisableAttachMechanism")).succeeded().lines())
        .containsExactly("Ticket[id=1, title=before]", "Ticket[id=2, title=after]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:-EnableDynamicAgentLoading", "-XX:+DisableAttachMechanism"})
  void aJvmThatForbidsItIsToldTheFlags(String forbidding) {
    Child tickets = run(Jvm.in(folder).options(forbidding));

    assertThat(tickets.exitCode()).isNotZero();
    assertThat(tickets.err())
        .contains("-javaagent:", "-XX:+EnableDynamicAgentLoading", "-XX:+DisableAttachMechanism");
  }

  private static Child run(Jvm jvm) {
    return jvm.counting()
        .classPath(
            Machine.locationOf(Tickets.class), Machine.jar("annotations"), Machine.jar("agent"))
        .run(Tickets.class.getName());
  }
}
