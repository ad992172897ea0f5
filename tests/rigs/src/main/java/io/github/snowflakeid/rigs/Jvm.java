package io.github.snowflakeid.rigs;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Describes a real JVM to start. It inherits no setting, and keeps its state in a given folder. */
public final class Jvm {
  /** Options for a JVM that lives for seconds. */
  public static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path folder;
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> variables = new HashMap<>();
  private Path home = Path.of(System.getProperty("java.home"));

  private Jvm(Path folder) {
    this.folder = folder;
    variables.put("XDG_STATE_HOME", folder.resolve("state").toString());
    options.addAll(List.of(QUICK_START.split(" ")));
    options.add("-XX:-UsePerfData");
  }

  /** A JVM that runs in a scratch folder, which also gets its output and its default store. */
  public static Jvm in(Path folder) {
    return new Jvm(folder);
  }

  public Jvm jdk(int version) {
    home = Machine.jdk(version);
    return this;
  }

  public Jvm agent() {
    return options("-javaagent:" + Machine.jar("agent"));
  }

  /** Has each generator count 1, 2, 3, so that a test sees every ID that was drawn. */
  public Jvm counting() {
    return setting("store", "memory").setting("strategy", "segment");
  }

  public Jvm classPath(Path... entries) {
    return options(
        "-cp", Arrays.stream(entries).map(Path::toString).collect(joining(File.pathSeparator)));
  }

  /** The class path of the running test, on which Failsafe puts the shipped jars. */
  public Jvm testClassPath() {
    return options("-cp", System.getProperty("java.class.path"));
  }

  /** Sets the system property {@code snowflakeid.KEY}. */
  public Jvm setting(String key, Object value) {
    return options("-Dsnowflakeid." + key + "=" + value);
  }

  public Jvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  public Jvm variable(String name, String value) {
    variables.put(name, value);
    return this;
  }

  /** Starts a main class, or {@code -jar FILE}, with its arguments. */
  public Child start(String... arguments) {
    List<String> command = new ArrayList<>(List.of(home.resolve("bin/java").toString()));
    command.addAll(options);
    command.addAll(List.of(arguments));
    return Child.start(folder, variables, command);
  }

  /** As {@link #start}, and waits for the end. */
  public Child run(String... arguments) {
    return start(arguments).await();
  }
}
