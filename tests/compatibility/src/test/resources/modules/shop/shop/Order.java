package shop;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;

public class Order extends model.Entity {
  @SnowflakeId private String code;

  public static void main(String[] args) {
    SnowflakeIds.verify(Order.class);
    Order order = new Order();
    System.out.println(Order.class.getModule().getName() + " " + order.id() + " " + order.code);
  }
}
