package io.github.snowflakeid.examples.tickets;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableId;
import io.github.snowflakeid.SnowflakeId;
import org.jspecify.annotations.Nullable;

/**
 * The entity after the move. Like ASSIGN_ID, a deferred ID arrives at insert, so wrappers and patch
 * objects work as before, and no agent is needed.
 */
class Ticket {
  @TableId(type = IdType.INPUT)
  @SnowflakeId(deferred = true)
  @Nullable Long id;

  String title = "";

  Ticket() {}

  Ticket(String title) {
    this.title = title;
  }
}
