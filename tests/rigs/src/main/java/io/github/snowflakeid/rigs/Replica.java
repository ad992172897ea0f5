package io.github.snowflakeid.rigs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.SnowflakeIds;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.locks.LockSupport;

/**
 * One JVM of a test's fleet. After a line on its input, it prints a Snowflake ID and a number from
 * the generator {@code numbers} on each line, until its input ends.
 */
public final class Replica {
  private Replica() {}

  /** Applications draw IDs in static initialisers, where a store's threads must not need them. */
  private static final class First {
    static final String LINE = draw();
  }

  public static void main(String[] arguments) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    System.out.println("ready");
    input.readLine();
    System.out.println(First.LINE);
    Thread issuer =
        new Thread(
            () -> {
              while (true) {
                System.out.println(draw());
                LockSupport.parkNanos(2_000_000);
              }
            });
    issuer.setDaemon(true);
    issuer.start();
    input.readLine();
  }

  private static String draw() {
    try {
      return SnowflakeIds.next() + " " + SnowflakeIds.generator("numbers").next();
    } catch (SnowflakeIdException e) {
      return "failed: " + e.getMessage();
    }
  }
}
