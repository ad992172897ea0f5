package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where results and throwaway stores go. It is on the checkout's disk, so syncs are real. */
final class Scratch {
  static final Path RESULTS = Path.of("benchmarks/target/results");
  static final String WIDE = "time:41,node:2,sequence:20";

  private Scratch() {}

  static Path folder() {
    try {
      return Files.createTempDirectory(Files.createDirectories(RESULTS.resolve("scratch")), "")
          .toAbsolutePath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static IdGenerator.Builder onFile() {
    return IdGenerator.builder().store("file:" + folder());
  }

  /** Gives the default generator a new file store, as durable as the default one, and a setting. */
  static void configure(String key, String value) {
    System.setProperty("snowflakeid.store", "file:" + folder());
    System.setProperty("snowflakeid." + key, value);
  }
}
