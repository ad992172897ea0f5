package io.github.snowflakeid.rigs;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what tests need on this machine. What is absent skips the test, or fails it in CI. */
public final class Machine {
  private Machine() {}

  public static <T> T require(Optional<T> found, String what) {
    if (found.isEmpty() && "true".equals(System.getenv("CI"))) {
      throw new AssertionError(what + " is required when CI=true");
    }
    return found.orElseGet(() -> abort(what + " is not installed"));
  }

  /** A program in the bin folder that a variable such as MYSQL_HOME names, else on the PATH. */
  public static Path program(String name, String homeVariable) {
    Stream<Path> home = Stream.ofNullable(System.getenv(homeVariable)).map(h -> Path.of(h, "bin"));
    Stream<Path> path =
        Arrays.stream(
                (System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
                    .split(File.pathSeparator))
            .map(Path::of);
    return require(
        Stream.concat(home, path).map(d -> d.resolve(name)).filter(Files::isExecutable).findFirst(),
        name + " (on the PATH or under " + homeVariable + ")");
  }

  /** The home of a JDK: the running one, JDK17_HOME and its like, or one under /usr/lib/jvm. */
  public static Path jdk(int version) {
    if (Runtime.version().feature() == version) {
      return Path.of(System.getProperty("java.home"));
    }
    String variable = "JDK" + version + "_HOME";
    return require(
        Stream.concat(
                Stream.ofNullable(System.getenv(variable)).map(Path::of), list("/usr/lib/jvm"))
            .filter(home -> isJdk(home, version))
            .findFirst(),
        "JDK " + version + " (" + variable + ")");
  }

  /** A file of the checkout, such as {@code agent/target/snowflakeid-agent.jar}. */
  public static Path projectFile(String path) {
    Path root = Path.of("").toAbsolutePath();
    while (!Files.isDirectory(root.resolve(".mvn"))) {
      root = requireNonNull(root.getParent(), "The tests must run inside the checkout");
    }
    return root.resolve(path);
  }

  /** The shipped jar of a module such as {@code agent} or {@code integrations/jdbc}. */
  public static Path jar(String module) {
    Path jar =
        projectFile(module + "/target/snowflakeid-" + Path.of(module).getFileName() + ".jar");
    if (!Files.exists(jar)) {
      throw new AssertionError(jar + " is not built");
    }
    return jar;
  }

  /** The jar or folder that a class was loaded from. */
  public static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Stream<Path> list(String folder) {
    return Stream.ofNullable(new File(folder).listFiles())
        .flatMap(Arrays::stream)
        .map(File::toPath)
        .sorted();
  }

  private static boolean isJdk(Path home, int version) {
    try {
      return Files.isExecutable(home.resolve("bin/javac"))
          && Files.readString(home.resolve("release")).contains("JAVA_VERSION=\"" + version);
    } catch (IOException e) {
      return false;
    }
  }
}
