package io.github.snowflakeid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Runs commands in this JVM, with settings and input of its own. */
final class Run {
  record Result(int status, String out, String err) {
    /** The output of a command that had nothing to complain of. */
    List<String> lines() {
      assertThat(err).isEmpty();
      assertThat(status).isZero();
      return out.lines().toList();
    }

    /** The message of a command that failed with no output. */
    String refusal() {
      assertThat(status).isNotZero();
      assertThat(out).isEmpty();
      assertThat(err).hasLineCount(1);
      return err.strip();
    }
  }

  private final Properties properties = new Properties();
  private final Map<String, String> variables = new HashMap<>();
  private InputStream input = InputStream.nullInputStream();

  Run property(String name, String value) {
    properties.put(name, value);
    return this;
  }

  Run variable(String name, String value) {
    variables.put(name, value);
    return this;
  }

  Run input(String text) {
    return input(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  Run input(InputStream stream) {
    input = stream;
    return this;
  }

  /** Runs a command line whose arguments hold no space. */
  Result line(String words) {
    return command(words.split(" "));
  }

  Result command(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Main.run(new Terminal(input, out, err, properties, variables), arguments);
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
