package shop;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;

public class Order extends model.Entity {
  @SnowflakeId private String code;
  @SnowflakeId private model.PartId part;
  @SnowflakeId private Key key;

  private record Key(long value) {}

  public static void main(String[] args) {
    SnowflakeIds.verify(Order.class);
    Order order = new Order();
    System.out.printf(
        "%s %d %s %d %d%n",
        Order.class.getModule().getName(),
        order.id(),
        order.code,
        order.part.value(),
        order.key.value());
  }
}
