package shop;

import io.github.snowflakeid.SnowflakeId;

public class Shop {
  record Paid(@SnowflakeId long id) {}

  public static void main(String[] args) {
    System.out.println(new Order().id + " " + new Paid(0).id());
  }
}
