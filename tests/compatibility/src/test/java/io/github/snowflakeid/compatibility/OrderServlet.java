package io.github.snowflakeid.compatibility;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;

/** A web application: answers with the tick and node of 100,000 new entities. */
public class OrderServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  static final class Order {
    @SnowflakeId long id;
    @SnowflakeId UUID key;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    // These two leave state on the container's thread and in the agent, which must hold no loader.
    SnowflakeIds.verify(Order.class);
    long previous = SnowflakeIds.without(Order::new).id;
    for (int i = 0; i < 100_000; i++) {
      long tickAndNode = new Order().id >> 12;
      if (tickAndNode != previous) {
        response.getWriter().println(tickAndNode);
        previous = tickAndNode;
      }
    }
  }
}
