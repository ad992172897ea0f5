package io.github.snowflakeid.boot.data;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Import;

/** Sets up Spring Data JPA, JDBC, R2DBC and MongoDB, where the application has them. */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.data.repository.Repository")
@Import(AdapterRegistrar.class)
public class SpringDataAutoConfiguration {
  /** For Spring. */
  public SpringDataAutoConfiguration() {}
}
