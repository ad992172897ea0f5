package io.github.snowflakeid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shipped jar as a process: its streams, its exit status and its contents. */
class JarIT {
  private static final String ID = "1050118621198921728";

  private final String jar = Machine.jar("integrations/cli").toString();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void theInstantIsInUtcWhateverTheLocalZoneAndLanguage(int jdk) {
    Child child =
        Jvm.in(folder)
            .jdk(jdk)
            .variable("TZ", "Asia/Shanghai")
            .options("-Duser.language=ar", "-Duser.country=EG")
            .run("-jar", jar, "decode", ID)
            .succeeded();
    assertThat(child.lines().get(1)).startsWith(ID + "  2018-10-10T20:19:24.211Z  347");
    assertThat(child.err()).isEmpty();
  }

  @Test
  void nextTakesPropertiesAndVariablesAndWarnsOfTheDefaultStoreInOneLine() {
    Child child =
        Jvm.in(folder)
            .setting("strategy", "segment")
            .variable("SNOWFLAKEID_START", "500")
            .run("-jar", jar, "next", "-n", "2")
            .succeeded();
    assertThat(child.lines()).containsExactly("500", "501");
    assertThat(child.err()).hasLineCount(1).startsWith("snowflakeid: IDs are unique only among");
  }

  @Test
  void eachLineOfALivePipeIsAnsweredAtOnceAndABadOneSetsTheStatus() throws IOException {
    try (Child child = Jvm.in(folder).start("-jar", jar, "decode")) {
      child.send(ID);
      child.until(running -> running.lines().size() == 2);
      child.send("1.05012E+18");
      child.process().getOutputStream().close();
      assertThat(child.exitCode()).isEqualTo(1);
      assertThat(child.err()).contains("line 2", "lost its digits");
    }
  }

  @Test
  void inputFarLargerThanTheHeapStreamsThrough() throws IOException {
    try (Child child = Jvm.in(folder).options("-Xmx12m").start("-jar", jar, "decode")) {
      try (OutputStream in = child.process().getOutputStream()) {
        in.write(new byte[32 << 20]);
        in.write(("\n" + ID).repeat(200_000).getBytes(UTF_8));
      }
      assertThat(child.await().lines().size()).isEqualTo(200_001);
      assertThat(child.err()).hasLineCount(1).contains("line 1: It is longer than 64 KiB");
    }
  }

  @Test
  void aClosedPipeEndsTheCommandQuietly() throws Exception {
    Process process = endlessOutput().start();
    try (BufferedReader out = process.inputReader()) {
      assertThat(out.readLine()).hasSize(36);
    }
    assertThat(exitCode(process)).isZero();
    assertThat(folder.resolve("err")).isEmptyFile();
  }

  @Test
  void aFullDiskIsReported() throws Exception {
    File full = new File("/dev/full");
    assumeTrue(full.exists(), "This system has no /dev/full");
    assertThat(exitCode(endlessOutput().redirectOutput(full).start())).isEqualTo(1);
    assertThat(Files.readString(folder.resolve("err"))).hasLineCount(1).contains("incomplete");
  }

  @Test
  void itKnowsItsVersion() {
    assertThat(Jvm.in(folder).run("-jar", jar, "--version").succeeded().out())
        .containsPattern("^snowflakeid \\d+\\.\\d+");
  }

  @Test
  void everyLibraryIsRelocated() throws IOException {
    try (ZipFile zip = new ZipFile(jar)) {
      assertThat(zip.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .filteredOn(name -> !name.startsWith("io/github/snowflakeid/"))
          .isEmpty();
    }
  }

  private ProcessBuilder endlessOutput() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(java, "-jar", jar, "next", "--uuid", "-n", "999999999999")
        .redirectError(folder.resolve("err").toFile());
  }

  private static int exitCode(Process process) throws InterruptedException {
    try {
      assertThat(process.waitFor(5, MINUTES)).isTrue();
      return process.exitValue();
    } finally {
      process.destroyForcibly();
    }
  }
}
