package io.github.snowflakeid.compatibility;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import org.mockito.Mockito;

/** A program whose entity another agent changes too. Its argument names that agent. */
public final class Instrumented {
  private static final String TRACE =
      "io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.";

  public static final class Order {
    @SnowflakeId private final long id;

    Order(long id) {
      this.id = id;
    }

    public long id() {
      return id;
    }

    public boolean isTraced() throws ReflectiveOperationException {
      Class<?> span = Class.forName(TRACE + "Span");
      Object context =
          span.getMethod("getSpanContext").invoke(span.getMethod("current").invoke(null));
      return (Boolean) Class.forName(TRACE + "SpanContext").getMethod("isValid").invoke(context);
    }
  }

  private Instrumented() {}

  @SuppressWarnings("DirectInvocationOnMock") // Its answer shows that Mockito changed the class.
  public static void main(String[] args) throws ReflectiveOperationException {
    Order first = new Order(0);
    if (args[0].equals("mockito")) {
      Order mock = Mockito.mock(Order.class);
      Mockito.when(mock.id()).thenReturn(99L);
      System.out.println("mock " + mock.id() + ", spy " + Mockito.spy(first).id());
    } else if (args[0].equals("opentelemetry")) {
      System.out.println("traced " + first.isTraced());
    }
    SnowflakeIds.verify(Order.class);
    System.out.println(first.id() + " " + new Order(0).id() + " " + new Order(42).id());
  }
}
