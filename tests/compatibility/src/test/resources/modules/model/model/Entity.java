package model;

import io.github.snowflakeid.SnowflakeId;

public abstract class Entity {
  @SnowflakeId private long id;

  public long id() {
    return id;
  }
}
