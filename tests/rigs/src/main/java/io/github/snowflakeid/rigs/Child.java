package io.github.snowflakeid.rigs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A process that a test started, with its output in files. Closing it kills it. */
public final class Child implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 300;
  private static final String SETTINGS = "SNOWFLAKEID_.*|KUBERNETES_.*|JAVA_TOOL_OPTIONS";

  private final Process process;
  private final Path out;
  private final Path err;

  private Child(Process process, Path out, Path err) {
    this.process = process;
    this.out = out;
    this.err = err;
  }

  public static Child start(Path folder, Map<String, String> variables, List<String> command) {
    try {
      Path out = Files.createTempFile(folder, "child", ".out");
      Path err = Files.createTempFile(folder, "child", ".err");
      ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
      builder.environment().keySet().removeIf(name -> name.matches(SETTINGS));
      builder.environment().putAll(variables);
      return new Child(
          builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Process process() {
    return process;
  }

  public String out() {
    return read(out);
  }

  public String err() {
    return read(err);
  }

  /** The finished lines of standard output. */
  public List<String> lines() {
    String text = out();
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
  }

  /** Writes a line to standard input. */
  public void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(err(), e);
    }
  }

  /** Waits until the running process meets a condition. */
  public Child until(Predicate<Child> condition) {
    long deadline = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
    while (true) {
      boolean alive = process.isAlive();
      if (condition.test(this)) {
        return this;
      }
      if (!alive || System.nanoTime() > deadline) {
        close();
        throw new AssertionError("The condition was never met: " + this);
      }
      LockSupport.parkNanos(10_000_000);
    }
  }

  /** Waits for the process to end. */
  public Child await() {
    process.onExit().completeOnTimeout(process, PATIENCE_SECONDS, SECONDS).join();
    if (process.isAlive()) {
      close();
      throw new AssertionError("It did not end: " + this);
    }
    return this;
  }

  public int exitCode() {
    return await().process.exitValue();
  }

  /** Waits for the process to end with status 0. */
  public Child succeeded() {
    if (exitCode() != 0) {
      throw new AssertionError("Exit status " + exitCode() + ": " + this);
    }
    return this;
  }

  /** Sends a signal such as STOP or CONT. */
  public void signal(String name) {
    start(
            requireNonNull(out.getParent()),
            Map.of(),
            List.of("sh", "-c", "kill -" + name + " " + process.pid()))
        .succeeded();
  }

  /** Does {@code kill -9}. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public String toString() {
    return "\n--- out\n" + tail(out()) + "\n--- err\n" + tail(err());
  }

  private static String tail(String text) {
    return text.substring(Math.max(0, text.length() - 6000));
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
