package io.github.snowflakeid.examples.buildtime;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;

/** Needs only the annotations jar: the plugin in pom.xml has woven its classes. */
public final class Billing {
  private Billing() {}

  static final class Invoice {
    @SnowflakeId private long id;
  }

  record Payment(@SnowflakeId long id, long invoice) {}

  public static void main(String[] args) {
    SnowflakeIds.verify(Invoice.class, Payment.class);
    Invoice invoice = new Invoice();
    System.out.println(new Payment(0, invoice.id));
  }
}
