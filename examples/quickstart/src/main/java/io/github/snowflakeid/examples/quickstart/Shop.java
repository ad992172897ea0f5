package io.github.snowflakeid.examples.quickstart;

import io.github.snowflakeid.Layout;
import io.github.snowflakeid.SnowflakeIds;

/** Five tills take orders at once. Run it with {@code -javaagent:snowflakeid-agent.jar}. */
public final class Shop {
  private Shop() {}

  public static void main(String[] args) {
    SnowflakeIds.verify(Order.class);
    for (int till = 1; till <= 5; till++) {
      new Thread(Shop::takeOrders, "till-" + till).start();
    }
  }

  private static void takeOrders() {
    for (int i = 0; i < 2; i++) {
      Order order = new Order();
      Layout.Parts parts = SnowflakeIds.generator().layout().decode(order.id());
      System.out.println(
          "%s  order %s  time %s  node %s  sequence %s"
              .formatted(
                  Thread.currentThread().getName(),
                  order.id(),
                  parts.instant(),
                  parts.node(),
                  parts.sequence()));
    }
  }
}
