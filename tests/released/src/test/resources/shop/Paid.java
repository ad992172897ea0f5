package shop;

import io.github.snowflakeid.SnowflakeId;

public record Paid(@SnowflakeId("payments") long id, int cents) {}
