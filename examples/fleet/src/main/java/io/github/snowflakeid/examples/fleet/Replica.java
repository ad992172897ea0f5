package io.github.snowflakeid.examples.fleet;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIds;

/** One copy of a service. It knows nothing of the store, its node or the other copies. */
public final class Replica {
  static final int ORDERS = 10_000;

  private Replica() {}

  public static void main(String[] arguments) {
    IdGenerator invoices = SnowflakeIds.generator("invoices");
    for (int i = 0; i < ORDERS; i++) {
      System.out.println(SnowflakeIds.next() + " " + invoices.next());
    }
  }
}
