package io.github.snowflakeid.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.SnowflakeId;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Times whole JVMs from launch to a line of output, taking turns with the baseline. */
final class Launch {
  /** The program: prints its first ID, which is 0 without the agent. */
  public static final class FirstId {
    @SnowflakeId private long id;

    public static void main(String[] args) {
      System.out.print("id ");
      System.out.println(new FirstId().id);
    }
  }

  /** The baseline: an agent that does nothing. */
  public static final class IdleAgent {
    private IdleAgent() {}

    public static void premain(String options, Instrumentation instrumentation) {}
  }

  private Launch() {}

  static String firstId() throws IOException {
    String classPath =
        jar(FirstId.class) + File.pathSeparator + "annotations/target/snowflakeid-annotations.jar";
    List<String> program =
        List.of("-Dsnowflakeid.node=1", "-cp", classPath, FirstId.class.getName());
    return compare(
        "launch to first ID, against an idle agent",
        60,
        "id ",
        "-javaagent:" + jar(IdleAgent.class),
        program);
  }

  static String springBoot() throws IOException {
    List<String> program =
        List.of(
            "-Dsnowflakeid.node=1",
            "-jar",
            "examples/spring-boot/target/snowflakeid-example-spring-boot.jar",
            "--server.address=127.0.0.1",
            "--server.port=0");
    return compare(
        "the Spring Boot example's start, against no agent",
        8,
        "Started ",
        "-Dorders.verify=false",
        program);
  }

  private static String compare(
      String title, int rounds, String line, String baseline, List<String> program)
      throws IOException {
    Path state = Scratch.folder();
    double[] without = new double[rounds];
    double[] with = new double[rounds];
    for (int i = 0; i < rounds; i++) {
      without[i] = millisUntil(line, state, baseline, program);
      with[i] = millisUntil(line, state, Jmh.AGENT, program);
    }
    return new Table("median of " + rounds, "baseline ms", "with the agent ms", "ratio")
        .row(
            title,
            Table.median(without),
            Table.median(with),
            Table.times(Table.median(with) / Table.median(without)))
        .toString();
  }

  static double millisUntil(String line, Path state, String option, List<String> program)
      throws IOException {
    List<String> command =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", option));
    command.addAll(program);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("XDG_STATE_HOME", state.toString());
    long start = System.nanoTime();
    Process process = builder.start();
    try (BufferedReader output = process.inputReader(UTF_8)) {
      if (output.lines().noneMatch(text -> text.contains(line) && !text.contains("Exception"))) {
        throw new IOException(command + " ended without printing \"" + line + "\"");
      }
      return (double) (System.nanoTime() - start) / 1e6;
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }

  private static Path jar(Class<?> type) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", type.getName());
    String entry = type.getName().replace('.', '/') + ".class";
    Path jar = Scratch.folder().resolve("one-class.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        InputStream in = Objects.requireNonNull(type.getResourceAsStream("/" + entry))) {
      out.putNextEntry(new JarEntry(entry));
      in.transferTo(out);
    }
    return jar;
  }
}
