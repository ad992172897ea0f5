package shop;

import io.github.snowflakeid.SnowflakeIds;

public class Main {
  public static void main(String[] args) {
    SnowflakeIds.verify(Order.class, Paid.class);
    System.out.println("woven " + new Order(0, null, "", null) + ", " + new Paid(0, 5));
    System.out.println("given " + new Order(42, 43L, "x", null));
    Order order = SnowflakeIds.without(() -> new Order(0, null, null, null));
    System.out.println("without " + order);
    System.out.println("assign " + OrderIds.assign(order));
    System.out.println("reassign " + OrderIds.reassign(order) + ", " + PaidIds.reassign(new Paid(9, 5)));
    System.out.println("next " + SnowflakeIds.next());
  }
}
