package io.github.snowflakeid.examples.helpers;

import io.github.snowflakeid.SnowflakeId;

record Payment(@SnowflakeId("payments") long id, long orderId, int cents) {}
