package io.github.snowflakeid.agent;

import java.lang.instrument.Instrumentation;
import net.bytebuddy.agent.ByteBuddyAgent;

/** Installs the transformer in a running JVM, and passes it the classes that it has missed. */
final class Attachment {
  private Attachment() {}

  static synchronized void attach() {
    if (Transformer.isInstalled()) {
      return;
    }
    Instrumentation instrumentation = instrumentation();
    Transformer.install(instrumentation);
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      LoadedClasses.weave(instrumentation, type);
    }
  }

  private static Instrumentation instrumentation() {
    try {
      return ByteBuddyAgent.install();
    } catch (IllegalStateException e) {
      throw new IllegalStateException(
          "This JVM does not let snowflakeid attach. Start it with"
              + " -javaagent:snowflakeid-agent.jar, or allow attachment: use a full JDK, pass"
              + " -XX:+EnableDynamicAgentLoading and leave out -XX:+DisableAttachMechanism.",
          e);
    }
  }
}
