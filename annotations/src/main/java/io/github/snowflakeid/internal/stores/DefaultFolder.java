package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.generator.GeneratorConfig;
import java.io.File;
import java.util.List;

/** The folder that serves when no store is set, and when it is not enough. */
public final class DefaultFolder {
  /** Kubernetes, ECS, Cloud Run, Lambda and Nomad set these in every container or task. */
  private static final List<String> ORCHESTRATORS =
      List.of(
          "KUBERNETES_SERVICE_HOST",
          "ECS_CONTAINER_METADATA_URI_V4",
          "ECS_CONTAINER_METADATA_URI",
          "K_SERVICE",
          "CLOUD_RUN_JOB",
          "CLOUD_RUN_WORKER_POOL",
          "AWS_LAMBDA_FUNCTION_NAME",
          "NOMAD_ALLOC_ID");

  private DefaultFolder() {}

  public static File folder() {
    // The XDG specification has a relative path ignored.
    File state = new File(System.getenv().getOrDefault("XDG_STATE_HOME", ""));
    return new File(state.isAbsolute() ? state : new File(home(), ".local/state"), "snowflakeid");
  }

  public static File home() {
    File home = new File(System.getProperty("user.home", ""));
    if (!home.isAbsolute()) {
      throw new SnowflakeIdException(
          "This user has no home folder for the store (user.home is "
              + Text.show(home.getPath())
              + "). Set snowflakeid.store to file:DIR with a full path, or set XDG_STATE_HOME.");
    }
    return home;
  }

  /** Returns the warning for settings under which replicas can clash, or refuses them. */
  public static List<String> check(GeneratorConfig config, Platform platform) {
    if (!config.hasDefaultStore() || (config.nodes.isFixed() && !config.segment)) {
      return List.of();
    }
    String waysOut =
        "Set snowflakeid.store to a store that all replicas share (jdbc:, redis://, zookeeper://, or"
            + " file:DIR on one machine)"
            + (config.segment
                ? ". Segments have no node, so snowflakeid.node does not help."
                : ", or give each process its own fixed snowflakeid.node.");
    for (String variable : ORCHESTRATORS) {
      if (platform.variable(variable) != null) {
        throw new SnowflakeIdException(
            variable
                + " shows an orchestrator, but snowflakeid.store is not set, so replicas could issue"
                + " the same IDs. "
                + waysOut);
      }
    }
    return List.of(
        "IDs are unique only among processes that share "
            + Text.show(folder().getPath())
            + ": replicas in other containers or on other machines can clash. "
            + waysOut);
  }
}
