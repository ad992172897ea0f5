package io.github.snowflakeid.examples.attach;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import io.github.snowflakeid.agent.SnowflakeIdAgent;

/** Needs no JVM flag, as in a test or an IDE run: it attaches the agent itself. */
public final class Tickets {
  private Tickets() {}

  record Ticket(@SnowflakeId long id, String title) {}

  public static void main(String[] args) {
    System.out.println(new Ticket(0, "before"));
    SnowflakeIdAgent.attach();
    SnowflakeIds.verify(Ticket.class);
    System.out.println(new Ticket(0, "after"));
  }
}
