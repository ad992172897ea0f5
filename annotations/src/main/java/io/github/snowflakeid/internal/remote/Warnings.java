package io.github.snowflakeid.internal.remote;

import io.github.snowflakeid.internal.base.Platform;
import java.lang.System.Logger.Level;

/** The way from a store's own thread, and from its own module, to the process's log. */
public final class Warnings {
  private Warnings() {}

  /** Logs a text unless this process has. */
  public static void once(String text) {
    if (Platform.SYSTEM.logged.add(text)) {
      // A log handler may create entities, and so wait for the very call that warns.
      Thread thread =
          new Thread(() -> Platform.SYSTEM.log(Level.WARNING, text), "snowflakeid-warning");
      thread.setDaemon(false);
      thread.start();
    }
  }
}
