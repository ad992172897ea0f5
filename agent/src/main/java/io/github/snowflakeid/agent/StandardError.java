package io.github.snowflakeid.agent;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;

/**
 * The process's own standard error. {@code System.err} may be the application's code, and the JVM
 * shows the agent no class that loads while a transformer runs.
 */
final class StandardError {
  private StandardError() {}

  static void print(String reason) {
    String line = "snowflakeid: " + reason + System.lineSeparator();
    try {
      new FileOutputStream(FileDescriptor.err).write(line.getBytes(Charset.defaultCharset()));
    } catch (IOException | SecurityException e) {
      // The class is refused all the same, and an exception here would let it load unwoven.
    }
  }
}
