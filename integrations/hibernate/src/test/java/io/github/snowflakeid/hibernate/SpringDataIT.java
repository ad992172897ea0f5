package io.github.snowflakeid.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PostLoad;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.data.domain.Example;
import org.springframework.data.domain.Persistable;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;

/** Spring Data JPA's repository, on Hibernate 7 under the agent. */
final class SpringDataIT {
  @Entity(name = "Plain")
  static class Plain {
    @Id @SnowflakeId Long id;
    String name;
  }

  @Entity(name = "Late")
  static class Late {
    @Id
    @SnowflakeId(deferred = true)
    Long id;

    String name;
  }

  @Entity(name = "LatePrimitive")
  static class LatePrimitive {
    @Id
    @SnowflakeId(deferred = true)
    long id;
  }

  @Entity(name = "Versioned")
  static class Versioned {
    @Id @SnowflakeId long id;
    @Version Long version;
  }

  @Entity(name = "Knowing")
  static class Knowing implements Persistable<Long> {
    @Id @SnowflakeId long id;
    @Transient boolean stored;

    @Override
    public Long getId() {
      return id;
    }

    @Override
    public boolean isNew() {
      return !stored;
    }

    @PostLoad
    @PostPersist
    void markStored() {
      stored = true;
    }
  }

  private static Database db;

  @BeforeAll
  static void start() {
    db = new Database(Plain.class, Late.class, LatePrimitive.class, Versioned.class, Knowing.class);
  }

  @AfterAll
  static void stop() {
    db.close();
  }

  @Test
  void savingAnEntityWithItsConstructorsIdIsAMerge() {
    assertThat(save(Plain.class, new Plain())).containsExactly("select", "insert");
  }

  @Test
  void deferredMakesSaveOneInsert() {
    assertThat(save(Late.class, new Late())).containsExactly("insert");
    assertThat(save(LatePrimitive.class, new LatePrimitive())).containsExactly("insert");
  }

  @Test
  void aBoxedVersionMakesSaveOneInsert() {
    assertThat(save(Versioned.class, new Versioned())).containsExactly("insert");
  }

  @Test
  void persistableMakesSaveOneInsert() {
    assertThat(save(Knowing.class, new Knowing())).containsExactly("insert");
  }

  @Test
  void aDeferredEntityKeepsChangesMadeAfterSaveAndCanBeDeleted() {
    Late late = new Late();
    db.run(
        manager -> {
          new SimpleJpaRepository<>(Late.class, manager).save(late);
          late.name = "changed";
        });
    assertThat(db.column("select name from Late where id = " + late.id)).containsExactly("changed");
    db.run(manager -> new SimpleJpaRepository<>(Late.class, manager).delete(late));
    assertThat(db.column("select name from Late where id = " + late.id)).isEmpty();
  }

  @Test
  void queryByExampleFindsRowsWithAProbeFromWithoutOrADeferredOne() {
    db.persist(new Plain());
    db.persist(new Late());
    assertThat(count(Plain.class, new Plain())).isZero();
    assertThat(count(Plain.class, SnowflakeIds.without(Plain::new))).isPositive();
    assertThat(count(Late.class, new Late())).isPositive();
  }

  private static <T> List<String> save(Class<T> type, T entity) {
    return db.statementsOf(manager -> new SimpleJpaRepository<>(type, manager).save(entity));
  }

  private static <T> long count(Class<T> type, T probe) {
    return db.get(manager -> new SimpleJpaRepository<>(type, manager).count(Example.of(probe)));
  }
}
