package shop;

import io.github.snowflakeid.SnowflakeId;
import java.util.UUID;

public class Order {
  @SnowflakeId long id;
  @SnowflakeId private Long boxed;
  @SnowflakeId private final String code;
  @SnowflakeId private UUID key;

  @SnowflakeId(value = "invoices", deferred = true)
  private long invoice;

  public Order(long id, Long boxed, String code, UUID key) {
    this.id = id;
    this.boxed = boxed;
    this.code = code;
    this.key = key;
  }

  @Override
  public String toString() {
    return id + " " + boxed + " " + code + " " + (key == null ? null : key.version()) + " " + invoice;
  }
}
