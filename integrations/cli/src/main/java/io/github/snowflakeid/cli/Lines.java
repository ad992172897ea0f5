package io.github.snowflakeid.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Reads lines in constant memory, which {@code BufferedReader} cannot do with a long line. */
final class Lines {
  static final int MAX_BYTES = 64 * 1024;

  private final Reader reader;
  private final Flushable output;
  private final char[] buffer = new char[8192];
  private final StringBuilder line = new StringBuilder();
  private int position;
  private int limit;
  private boolean afterReturn;
  private boolean tooLong;

  /** Flushes the output before each wait for input, so that a live pipe is answered at once. */
  Lines(InputStream in, Flushable output) throws IOException {
    // Only a byte-order mark of UTF-16, which Windows PowerShell writes, begins with FE or FF.
    PushbackInputStream bytes = new PushbackInputStream(in);
    int first = bytes.read();
    if (first >= 0) {
      bytes.unread(first);
    }
    this.reader = new InputStreamReader(bytes, first >= 0xFE ? UTF_16 : UTF_8);
    this.output = output;
  }

  /** Returns the next line, or null at the end. A line that is {@link #tooLong} is cut short. */
  @Nullable String next() throws IOException {
    boolean skipping = tooLong;
    tooLong = false;
    line.setLength(0);
    for (int bytes = 0; position < limit || fill(); ) {
      char c = buffer[position++];
      boolean secondHalfOfCrLf = afterReturn && c == '\n';
      afterReturn = c == '\r';
      if (c == '\n' || c == '\r') {
        if (!skipping && !secondHalfOfCrLf) {
          return line.toString();
        }
        skipping = false;
      } else if (!skipping) {
        bytes += c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
        if (bytes > MAX_BYTES) {
          tooLong = true;
          return line.toString();
        }
        line.append(c);
      }
    }
    return line.isEmpty() ? null : line.toString();
  }

  /** Whether the latest line passes {@link #MAX_BYTES} in UTF-8. */
  boolean tooLong() {
    return tooLong;
  }

  private boolean fill() throws IOException {
    // A terminal would wait for a second end of input.
    if (limit >= 0) {
      output.flush();
      position = 0;
      limit = reader.read(buffer);
    }
    return limit > 0;
  }
}
