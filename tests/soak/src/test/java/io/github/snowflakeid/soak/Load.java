package io.github.snowflakeid.soak;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.Layout;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.SnowflakeIds;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * One JVM of the soak: a thread for each strategy draws IDs at a steady rate, and writes what
 * happens to a file as lines of a word and two numbers. Times are from the monotonic clock, which
 * the processes of one Linux machine share.
 */
public final class Load implements Runnable {
  private static final long SECOND = 1_000_000_000;

  /** A timestamp at most this many milliseconds from the clock counts as true. */
  private static final long TRUE_WITHIN_MILLIS = 100;

  private static volatile boolean stopped;

  private final IdGenerator ids;
  private final Layout layout;
  private final long rate;
  private final PrintWriter log;

  /** Calls by latency in microseconds. The last bucket also holds all slower ones. */
  private final int[] latencies = new int[1_000_000];

  private long slowest;
  private long first;
  private long last;
  private boolean off;

  private Load(IdGenerator ids, Layout layout, long rate, String file) {
    this.ids = ids;
    this.layout = layout;
    this.rate = rate;
    try {
      log = new PrintWriter(Files.newBufferedWriter(Path.of(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    first = firstId(ids);
    last = first;
  }

  /** Takes the rate and the two files. A first byte of input starts the load, a second ends it. */
  public static void main(String[] arguments) throws Exception {
    long rate = Long.parseLong(arguments[0]);
    System.out.println("waiting");
    System.in.read();
    IdGenerator snowflakes = SnowflakeIds.generator("");
    Thread one = new Thread(new Load(snowflakes, snowflakes.layout(), rate, arguments[1]));
    Thread other =
        new Thread(new Load(SnowflakeIds.generator(Soak.COUNTER), null, rate, arguments[2]));
    one.start();
    other.start();
    System.out.println("drawing");
    System.in.read();
    stopped = true;
    one.join();
    other.join();
  }

  @Override
  public void run() {
    long began = System.nanoTime();
    for (long calls = 0; !stopped; LockSupport.parkNanos(1_000_000)) {
      long due = (System.nanoTime() - began) * rate / SECOND;
      // Callers give up after a second, so a stall is not followed by an endless burst.
      for (calls = Math.max(calls, due - rate); calls < due; calls++) {
        if (!draw()) {
          break;
        }
      }
      if (layout != null) {
        watchTimestamp();
      }
    }
    write("run", first, last);
    write("slowest", slowest, 0);
    for (int micros = 0; micros < latencies.length; micros++) {
      if (latencies[micros] > 0) {
        write("latency", micros, latencies[micros]);
      }
    }
    log.close();
  }

  /** Connecting is start-up, not the load, and on a busy machine it can outlast the timeout. */
  private static long firstId(IdGenerator ids) {
    for (int attempt = 1; ; attempt++) {
      try {
        return ids.next();
      } catch (SnowflakeIdException e) {
        if (attempt == 10) {
          throw e;
        }
      }
    }
  }

  private boolean draw() {
    long began = System.nanoTime();
    long id = 0;
    try {
      id = ids.next();
    } catch (SnowflakeIdException e) {
      write("failed", began, 0);
    }
    long took = System.nanoTime() - began;
    slowest = Math.max(slowest, took);
    latencies[(int) Math.min((took + 999) / 1000, latencies.length - 1)]++;
    if (id == 0) {
      return false;
    }
    if (id != last + 1) {
      write("run", first, last);
      first = id;
    }
    last = id;
    return true;
  }

  /** Reads the clock on both sides of the draw, so that a pause cannot look like a wrong time. */
  private void watchTimestamp() {
    long earliest = System.currentTimeMillis() - TRUE_WITHIN_MILLIS;
    if (draw()) {
      long stamp = layout.decode(last).instant().toEpochMilli();
      if (off != (stamp < earliest || stamp > System.currentTimeMillis() + TRUE_WITHIN_MILLIS)) {
        off = !off;
        write(off ? "off" : "true", System.nanoTime(), 0);
      }
    }
  }

  private void write(String word, long one, long other) {
    log.println(word + " " + one + " " + other);
  }
}
