package io.github.snowflakeid.tests.boot;

import static io.github.snowflakeid.tests.boot.Apps.JDBC;
import static io.github.snowflakeid.tests.boot.Apps.JPA;
import static io.github.snowflakeid.tests.boot.Apps.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.PublicId;
import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import io.github.snowflakeid.rigs.Machine;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Set;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.data.mongodb.core.mapping.MongoMappingContext;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** This suite runs without the agent. */
final class StartupCheckIT {
  @Entity
  static class Line {
    @Id @SnowflakeId long id;
  }

  static final class Receipt {
    @SnowflakeId(value = "receipts", deferred = true)
    Long id;
  }

  static final class Voucher {
    @PublicId("vch")
    @SnowflakeId(deferred = true)
    Long id;
  }

  interface Lines {
    @Insert("INSERT INTO line VALUES (#{id})")
    void insert(Line line);
  }

  static final class ByJpa {
    @Bean
    static PersistenceManagedTypes types() {
      return PersistenceManagedTypes.of(Line.class.getName());
    }
  }

  static final class BySpringData {
    @Bean
    static MongoMappingContext mapping() {
      return mappingOf(Line.class);
    }
  }

  static final class ByMyBatis {
    @Bean
    static SqlSessionFactory sessions() {
      Configuration configuration = new Configuration();
      configuration.addMapper(Lines.class);
      return new SqlSessionFactoryBuilder().build(configuration);
    }
  }

  static final class Deferred {
    @Bean
    static MongoMappingContext mapping() {
      return mappingOf(Receipt.class);
    }
  }

  static final class Public {
    @Bean
    static MongoMappingContext mapping() {
      return mappingOf(Voucher.class);
    }
  }

  @RegisterExtension final Apps apps = new Apps();

  @ParameterizedTest
  @ValueSource(classes = {ByJpa.class, BySpringData.class, ByMyBatis.class})
  void anUnwovenEntityStopsEvenALazyStart(Class<?> mapping) {
    assertThatThrownBy(
            apps.with(mapping == ByJpa.class ? JPA : NOTHING, mapping).lazyInitialization(true)
                ::run)
        .rootCause()
        .hasMessageContainingAll("Line.id", "-javaagent", "snowflakeid.verify=false");
  }

  @Test
  void oneSettingTurnsTheCheckOff() {
    apps.with(NOTHING, BySpringData.class).properties("snowflakeid.verify= FALSE").run();
    assertThat(SnowflakeIds.generator().statistics().reservations()).isPositive();
  }

  @Test
  void aDeferredFieldNeedsNoWeavingAndItsGeneratorIsReady() {
    apps.with(JDBC, Deferred.class).properties("snowflakeid.strategy=segment").run();
    assertThat(SnowflakeIds.generator("receipts").statistics().reserve()).isPositive();
  }

  @Test
  void aPublicIdWithoutASecretStopsTheStart() {
    assertThatThrownBy(apps.with(NOTHING, Public.class)::run)
        .rootCause()
        .hasMessageContaining("snowflakeid.secret");
  }

  @Test
  void aBadValueOfANamedGeneratorStopsTheStart() {
    assertThatThrownBy(apps.with(NOTHING).properties("snowflakeid.generator.bills.node=x")::run)
        .rootCause()
        .hasMessageContaining("snowflakeid.generator.bills.node");
  }

  @Test
  void aStoreThatIsDownStopsTheStartUnlessTheCheckIsOff() {
    String[] down = {
      "snowflakeid.store=jdbc:postgresql://127.0.0.1:" + Machine.freePort() + "/ids",
      "snowflakeid.timeout=300ms"
    };
    assertThatThrownBy(apps.with(NOTHING).properties(down)::run)
        .hasStackTraceContaining("StoreException");
    var context = apps.with(NOTHING).properties(down).properties("snowflakeid.verify=false").run();
    assertThat(context.isRunning()).isTrue();
  }

  private static MongoMappingContext mappingOf(Class<?> type) {
    MongoMappingContext mapping = new MongoMappingContext();
    mapping.setInitialEntitySet(Set.of(type));
    return mapping;
  }
}
