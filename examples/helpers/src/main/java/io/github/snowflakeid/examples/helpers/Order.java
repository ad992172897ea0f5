package io.github.snowflakeid.examples.helpers;

import io.github.snowflakeid.SnowflakeId;

final class Order {
  @SnowflakeId private long id;

  long id() {
    return id;
  }
}
