package io.github.snowflakeid.examples.quickstart;

import io.github.snowflakeid.SnowflakeId;

@SuppressWarnings("NullAway.Init") // The agent fills the fields.
final class Order {
  record OrderId(long value) {}

  @SnowflakeId OrderId id;

  @SnowflakeId(value = "orders", format = "ORD-{date:yyyyMMdd}-{serial:6}")
  String number;
}
