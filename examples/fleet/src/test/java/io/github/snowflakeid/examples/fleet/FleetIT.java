package io.github.snowflakeid.examples.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import io.github.snowflakeid.rigs.Server;
import io.github.snowflakeid.rigs.Servers;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FleetIT {
  private static final String JAR =
      Machine.projectFile("examples/fleet/target/snowflakeid-example-fleet.jar").toString();
  private static final String ALL_DISTINCT =
      "30000 orders, 30000 distinct IDs, 30000 distinct invoice numbers";

  @TempDir Path folder;

  @Test
  void fleetRunsOnTheEmbeddedStore() {
    assertThat(jvm().run("-jar", JAR).succeeded().lines()).hasSize(4).endsWith(ALL_DISTINCT);
  }

  @Test
  void fleetRunsOnARealStoreByUrl() {
    try (Server redis = Servers.redis()) {
      assertThat(jvm().run("-jar", JAR, redis.url()).succeeded().lines()).endsWith(ALL_DISTINCT);
    }
  }

  @Test
  void fleetFailsWithTheReplicasReason() {
    Child fleet = jvm().run("-jar", JAR, "redis://");
    assertThat(fleet.exitCode()).isOne();
    assertThat(fleet.err()).contains("snowflakeid.store is not of the form");
  }

  private Jvm jvm() {
    return Jvm.in(folder).variable("SNOWFLAKEID_TIMEOUT", "60s");
  }
}
