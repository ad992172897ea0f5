package io.github.snowflakeid.agent;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;

/** Says why a class cannot be woven, naming its field. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String reason;

  Refusal(String reason) {
    super(reason);
    this.reason = reason;
  }

  /**
   * Writes to the process's standard error. {@code System.err} may be the application's code, and
   * the JVM shows the agent no class that loads while a transformer runs.
   */
  static void print(String reason) {
    String line = "snowflakeid: " + reason + System.lineSeparator();
    try {
      new FileOutputStream(FileDescriptor.err).write(line.getBytes(Charset.defaultCharset()));
    } catch (IOException | SecurityException e) {
      // The class is refused all the same, and an exception here would let it load unwoven.
    }
  }
}
