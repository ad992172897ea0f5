package io.github.snowflakeid.internal.remote;

import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What stores tell the operator. */
public final class Warnings {
  private static final Set<String> GIVEN = ConcurrentHashMap.newKeySet();

  private Warnings() {}

  /** Logs a text unless this process has. */
  public static void once(String text) {
    if (GIVEN.add(text)) {
      // A log handler may create entities, and so wait for the very call that warns.
      Thread thread =
          new Thread(
              () -> System.getLogger("io.github.snowflakeid").log(Level.WARNING, text),
              "snowflakeid-warning");
      thread.setDaemon(false);
      thread.start();
    }
  }
}
