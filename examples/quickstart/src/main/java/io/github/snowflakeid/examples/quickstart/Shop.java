package io.github.snowflakeid.examples.quickstart;

import io.github.snowflakeid.Layout;
import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;

/** Takes three orders. Run it with {@code -javaagent:snowflakeid-agent.jar}. */
public final class Shop {
  record Payment(@SnowflakeId long id, int cents) {}

  private Shop() {}

  public static void main(String[] args) {
    SnowflakeIds.verify(Order.class, Payment.class);
    for (int i = 0; i < 3; i++) {
      Order order = new Order();
      Payment payment = new Payment(0, 250);
      Layout.Parts parts = SnowflakeIds.generator().layout().decode(payment.id());
      System.out.printf(
          "%s  %s  payment %s at %s%n", order.number, order.id, payment.id(), parts.instant());
    }
  }
}
