package io.github.snowflakeid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;
import java.util.Properties;

/** What a command has of its process: streams, settings and an exit status. */
final class Terminal {
  /** The pipe on standard output is closed, as when {@code head} has seen enough. */
  static final class ReaderGone extends IOException {
    private static final long serialVersionUID = 1;
  }

  final InputStream in;
  final Properties properties;
  final Map<String, String> variables;

  private final Writer out;
  private final PrintWriter err;
  private boolean failed;

  Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Properties properties,
      Map<String, String> variables) {
    this.in = in;
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.err = new PrintWriter(err, true, UTF_8);
    this.properties = properties;
    this.variables = variables;
  }

  static Terminal system() {
    return new Terminal(
        System.in, new StandardOutput(), System.err, System.getProperties(), System.getenv());
  }

  Writer out() {
    return out;
  }

  PrintWriter err() {
    return err;
  }

  void print(CharSequence line) throws IOException {
    out.append(line).append(System.lineSeparator());
  }

  /** Writes a line to standard error. */
  void say(String message) {
    err.println("snowflakeid: " + message);
  }

  /** As {@link #say}, and makes the exit status 1. */
  void fail(String message) {
    failed = true;
    say(message);
  }

  int status() {
    return failed ? 1 : 0;
  }

  /** Unlike {@code System.out}, this reports a failed write. */
  private static final class StandardOutput extends OutputStream {
    private final FileOutputStream file = new FileOutputStream(FileDescriptor.out);

    @Override
    public void write(int oneByte) throws IOException {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        file.write(bytes, offset, length);
      } catch (IOException e) {
        throw isPipe() ? new ReaderGone() : e;
      }
    }

    /** A full disk must be reported. The system words both failures in the user's language. */
    private boolean isPipe() {
      try {
        return file.getChannel().position() < 0;
      } catch (IOException cannotSeek) {
        return true;
      }
    }
  }
}
