package io.github.snowflakeid.hibernate;

import static io.github.snowflakeid.hibernate.Database.WOVEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.testing.Logs;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.hibernate.SessionFactory;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.internal.MetadataImpl;
import org.hibernate.boot.registry.StandardServiceRegistry;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.metamodel.internal.ManagedTypeRepresentationResolverStandard;
import org.junit.jupiter.api.Test;

final class StartTest {
  @Entity(name = "Eager")
  static class Eager {
    @Id @SnowflakeId long id;
    @SnowflakeId Long number;
  }

  @Entity(name = "Late")
  static class Late {
    @ElementCollection List<String> tags = new ArrayList<>(List.of("a"));

    @Id
    @SnowflakeId(deferred = true)
    long id;
  }

  @Entity(name = "Plain")
  static class Plain {
    @Id long id;
  }

  @Entity(name = "Other")
  static class Other {
    @Id @SnowflakeId long id;
    @SnowflakeId Long number;
  }

  @Test
  void anUnwovenEntityGetsOneWarningAndItsIdsAtInsert() {
    try (Logs logs = new Logs()) {
      new Database(Eager.class, Late.class).close();
      try (Database db = new Database(Eager.class)) {
        assertThat(db.persist(new Eager()).number).isPositive();
      }
      assertThat(logs.containing("stays unset"))
          .hasSize(WOVEN ? 0 : 1)
          .allMatch(
              message -> message.contains("StartTest$Eager.id") && message.contains("-javaagent"));
    }
  }

  @Test
  void aSharedRegistryLoadsWithoutIdsAndHibernatesFinalFieldKeepsItsValue() {
    try (StandardServiceRegistry registry =
        new StandardServiceRegistryBuilder()
            .applySetting("hibernate.connection.url", "jdbc:h2:mem:" + UUID.randomUUID())
            .applySetting("hibernate.hbm2ddl.auto", "create")
            .build()) {
      Metadata plain = new MetadataSources(registry).addAnnotatedClass(Plain.class).buildMetadata();
      SessionFactory first = plain.buildSessionFactory();
      Metadata metadata =
          new MetadataSources(registry).addAnnotatedClass(Other.class).buildMetadata();
      try (first;
          SessionFactory second = metadata.buildSessionFactory()) {
        second.inTransaction(
            session -> {
              session.createNativeMutationQuery("insert into Other(id) values (1)").executeUpdate();
              assertThat(session.find(Other.class, 1L).number).isNull();
            });
        assertThat(
                ((MetadataImpl) metadata).getBootstrapContext().getRepresentationStrategySelector())
            .isSameAs(ManagedTypeRepresentationResolverStandard.INSTANCE);
      }
    }
  }

  @Test
  void aStatelessSessionStoresACollectionThatHasNoIds() {
    try (Database db = new Database(Late.class)) {
      Way.STATELESS.insert(db, new Late());
      assertThat(db.column("select tags from Late_tags where Late_id > 0")).containsExactly("a");
    }
  }
}
