package io.github.snowflakeid.trials;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.SnowflakeIds;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * The child JVM of the trials. It obeys its arguments or, with none, its input, and prints a line
 * for each.
 */
public final class Issuer implements LongSupplier {
  private static final AtomicLong LAST = new AtomicLong();

  public static void main(String[] args) throws Exception {
    for (String command : args) {
      System.out.println(obey(command));
    }
    if (args.length == 0) {
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String command = in.readLine(); command != null; command = in.readLine()) {
        System.out.println(obey(command));
      }
    }
  }

  @Override
  public long getAsLong() {
    return SnowflakeIds.next();
  }

  private static String obey(String command) throws Exception {
    return switch (command) {
      case "one" -> sample();
      case "burst" -> burst();
      case "pairs" -> pairs();
      case "loaders" -> loaders();
      case "virtual" -> virtual(10_000);
      case "virtual-crowd" -> virtual(100_000);
      case "idle" -> idle();
      default -> throw new IllegalArgumentException(command);
    };
  }

  /** The clock, an ID, and the clock again. */
  private static String sample() {
    long before = System.currentTimeMillis();
    long id = checked();
    long after = System.currentTimeMillis();
    return before + " " + id + " " + after;
  }

  private static long checked() {
    long returned = LAST.get();
    long id = SnowflakeIds.next();
    if (id <= returned) {
      throw new AssertionError(id + " follows " + returned);
    }
    while (returned < id && !LAST.compareAndSet(returned, id)) {
      returned = LAST.get();
    }
    return id;
  }

  /** The first and last of 20,000 IDs. */
  private static String burst() {
    long first = checked();
    for (int i = 1; i < 20_000; i++) {
      checked();
    }
    return first + " " + LAST.get();
  }

  /** Samples of 2,000 orders, each followed by its item and a pause of 2 ms. */
  private static String pairs() {
    List<String> orders = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      orders.add(sample());
      checked();
      LockSupport.parkNanos(2_000_000);
    }
    return String.join(",", orders);
  }

  /** The (tick, node) pairs that two copies of the library use at once. */
  private static String loaders() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    Future<String> first = threads.submit(Issuer::ticksInOwnLoader);
    Future<String> second = threads.submit(Issuer::ticksInOwnLoader);
    threads.shutdown();
    return first.get() + "," + second.get();
  }

  private static String ticksInOwnLoader() throws IOException, ReflectiveOperationException {
    URL[] path = {codeOf(Issuer.class), codeOf(SnowflakeIds.class)};
    ClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
    LongSupplier ids =
        (LongSupplier) loader.loadClass(Issuer.class.getName()).getConstructor().newInstance();
    StringBuilder pairs = new StringBuilder();
    long previous = 0;
    for (int i = 0; i < 3_000_000; i++) {
      long pair = ids.getAsLong() >> 12;
      if (pair != previous) {
        pairs.append(pair).append(' ');
        previous = pair;
      }
    }
    return pairs.toString().strip();
  }

  private static URL codeOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  /** How many distinct IDs interrupted virtual threads get from a cold generator. */
  private static String virtual(int count) throws Exception {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    List<Future<Long>> results = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      results.add(
          threads.submit(
              () -> {
                Thread.currentThread().interrupt();
                long id = checked();
                return Thread.interrupted() ? id : 0;
              }));
    }
    List<Long> ids = new ArrayList<>();
    for (Future<Long> result : results) {
      ids.add(result.get());
    }
    return Long.toString(ids.stream().filter(id -> id > 0).distinct().count());
  }

  /** Waits until the library has no thread and its reserved time has lapsed. */
  private static String idle() throws InterruptedException {
    do {
      Thread.sleep(3100);
    } while (Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().startsWith("snowflakeid")));
    return "idle";
  }
}
