package io.github.snowflakeid.examples.orders;

import io.github.snowflakeid.SnowflakeIds;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;

/** Starts the service. */
@SpringBootApplication(proxyBeanMethods = false)
public class OrderService {
  public static void main(String[] args) {
    SpringApplication.run(OrderService.class, args);
  }

  /** Stops the start, before the port opens, if the agent is missing or the store is down. */
  @Bean
  @ConditionalOnBooleanProperty(name = "orders.verify", matchIfMissing = true)
  InitializingBean verifyIds() {
    return () -> SnowflakeIds.verify(Order.class, Line.class);
  }
}
