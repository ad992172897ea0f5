package io.github.snowflakeid.examples.tickets;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import org.jspecify.annotations.Nullable;

/** The entity before the move, whose ID comes from MyBatis-Plus. */
@TableName("ticket")
class OldTicket {
  @TableId(type = IdType.ASSIGN_ID)
  @Nullable Long id;

  final String title;

  OldTicket(String title) {
    this.title = title;
  }
}
