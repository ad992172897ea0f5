package shop;

import io.github.snowflakeid.SnowflakeId;

class Order {
  @SnowflakeId long id;
}
