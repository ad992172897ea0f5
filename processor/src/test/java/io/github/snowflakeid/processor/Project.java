package io.github.snowflakeid.processor;

import static java.util.stream.Collectors.joining;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A folder of sources that a real javac compiles with the shipped jars, and a real JVM runs. */
final class Project {
  private final Path folder;
  private final int jdk;
  private final List<String> files = new ArrayList<>();

  Project(Path folder, int jdk, String... sources) {
    this.folder = folder;
    this.jdk = jdk;
    for (String code : sources) {
      add(Source.of(code).writeUnder(folder.resolve("src")));
    }
  }

  static String path(Path... entries) {
    return Arrays.stream(entries).map(Path::toString).collect(joining(File.pathSeparator));
  }

  static String main(String statements) {
    return "public final class Main { private Main() {} public static void main(String[] args) throws Exception { "
        + statements
        + " } }";
  }

  void add(Path file) {
    files.add(file.toString());
  }

  Path classes() {
    return folder.resolve("classes");
  }

  Child javac(Object... options) {
    List<String> command = new ArrayList<>();
    command.add(Machine.jdk(jdk).resolve("bin/javac").toString());
    command.addAll(
        List.of("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8"));
    command.addAll(List.of("-d", classes().toString()));
    Arrays.stream(options).map(Object::toString).forEach(command::add);
    command.addAll(files);
    return Child.start(folder, Map.of(), command).await();
  }

  /** A JVM in which each generator counts from 1. */
  Jvm java() {
    return Jvm.in(folder).jdk(jdk).counting();
  }

  List<String> run(Jvm jvm) {
    return jvm.classPath(classes(), Machine.jar("annotations")).run("Main").succeeded().lines();
  }
}
