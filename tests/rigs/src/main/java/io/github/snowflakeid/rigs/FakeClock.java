package io.github.snowflakeid.rigs;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** A wall clock that a test steps for child JVMs, by libfaketime. Monotonic time is untouched. */
public final class FakeClock {
  private final Path library;
  private final Path file;

  public FakeClock(Path file) {
    this.library =
        Machine.require(
            Machine.list("/usr/lib")
                .map(folder -> folder.resolve("faketime/libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst(),
            "libfaketime");
    this.file = file;
    offset(Duration.ZERO);
  }

  public Jvm drive(Jvm jvm) {
    return jvm.variable("LD_PRELOAD", library.toString())
        .variable("FAKETIME_TIMESTAMP_FILE", file.toString())
        .variable("FAKETIME_NO_CACHE", "1")
        .variable("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        // Without this, timed waits return at once.
        .variable("FAKETIME_FORCE_MONOTONIC_FIX", "0");
  }

  /** Sets how far the faked clock is from the true one. */
  public void offset(Duration offset) {
    try {
      Path next = Path.of(file + ".next");
      Files.writeString(next, String.format(Locale.ROOT, "%+.3f%n", offset.toMillis() / 1000.0));
      Files.move(next, file, ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
