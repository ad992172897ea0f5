package io.github.snowflakeid.junit;

import io.github.snowflakeid.agent.SnowflakeIdAgent;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Attaches the agent before JUnit looks for tests. JUnit finds this class by itself. */
public final class AgentAttacher implements LauncherSessionListener {
  /** For JUnit. */
  public AgentAttacher() {}

  @Override
  public void launcherSessionOpened(LauncherSession session) {
    SnowflakeIdAgent.attach();
  }
}
