package io.github.snowflakeid.rigs;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A throwaway server on loopback, with its data in a folder of its own. See {@link Servers}. */
public final class Server implements AutoCloseable {
  private static final String PORT = "{port}";

  private final int port;
  private final Thread atExit = new Thread(this::remove);
  private final Path folder;
  private final String url;
  private final String readyText;
  private final String stopSignal;
  private final List<String> command;
  private volatile Child child;

  /** Starts a server. In its URL and its command, <code>{port}</code> stands for its port. */
  Server(
      int port,
      Path folder,
      String url,
      String readyText,
      String stopSignal,
      List<String> command) {
    this.port = port;
    this.folder = folder;
    this.url = url;
    this.readyText = readyText;
    this.stopSignal = stopSignal;
    this.command = command.stream().map(word -> word.replace(PORT, "" + port)).toList();
    Runtime.getRuntime().addShutdownHook(atExit);
    start();
  }

  /** All that it has logged since it last started. */
  public String log() {
    return child.out() + child.err();
  }

  public int port() {
    return port;
  }

  public Path folder() {
    return folder;
  }

  /** A value for {@code snowflakeid.store} that may do anything. A JDBC URL holds its user. */
  public String url() {
    return url(port);
  }

  /** The same URL through another port, such as a {@link Proxy}'s. */
  public String url(int otherPort) {
    return url.replace(PORT, "" + otherPort);
  }

  /** Starts it again after {@link #kill}, on the same port and data, and waits until it serves. */
  public void start() {
    if (child == null || !child.process().isAlive()) {
      child = Child.start(folder, Map.of(), command);
      child.until(server -> log().contains(readyText));
    }
  }

  /** Does {@code kill -9} to all of its processes. */
  public void kill() {
    child.signal("STOP");
    List<ProcessHandle> workers = child.process().descendants().toList();
    workers.forEach(ProcessHandle::destroyForcibly);
    child.close();
    // An orphan that nobody reaps counts as alive, but has no command any more.
    while (workers.stream().anyMatch(w -> w.isAlive() && w.info().command().isPresent())) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(atExit);
    remove();
  }

  private void remove() {
    if (child != null && child.process().isAlive()) {
      child.signal(stopSignal);
      child.await();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
