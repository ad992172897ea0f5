package io.github.snowflakeid.boot;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.stores.ApplicationStore;
import io.github.snowflakeid.mongodb.MongoStoreProvider;
import io.github.snowflakeid.mongodb.ReactiveMongoStoreProvider;
import io.github.snowflakeid.store.StoreProvider;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.ReactiveMongoDatabaseFactory;
import org.springframework.util.ClassUtils;

/** Finds the application's database among its beans, and makes a store of it. */
final class ApplicationDatabase implements ApplicationStore {
  static final String WAYS_OUT =
      "Set snowflakeid.store to a store that all replicas share (jdbc: with its driver, mongodb://,"
          + " redis:// or zookeeper://), or to file:DIR if they all run on one machine.";

  /** The kinds of database, the preferred one first. */
  private enum Kind {
    JDBC("javax.sql.DataSource"),
    MONGODB("org.springframework.data.mongodb.MongoDatabaseFactory"),
    REACTIVE_MONGODB("org.springframework.data.mongodb.ReactiveMongoDatabaseFactory"),
    R2DBC("io.r2dbc.spi.ConnectionFactory"),
    MONGODB_CLIENT("com.mongodb.client.MongoClient"),
    REACTIVE_MONGODB_CLIENT("com.mongodb.reactivestreams.client.MongoClient");

    final String beanType;

    Kind(String beanType) {
      this.beanType = beanType;
    }
  }

  private final ConfigurableListableBeanFactory beans;
  private final @Nullable Kind kind;
  private final DataSourceStores dataSourceStores = new DataSourceStores();
  private volatile boolean closed;

  ApplicationDatabase(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
    kind = List.of(Kind.values()).stream().filter(this::hasBean).findFirst().orElse(null);
  }

  boolean exists() {
    return kind != null;
  }

  boolean isSupportedKind() {
    return kind == Kind.JDBC || kind == Kind.MONGODB || kind == Kind.REACTIVE_MONGODB;
  }

  @Override
  public @Nullable Choice choose(boolean explicit) {
    if (kind == null) {
      if (explicit) {
        throw new SnowflakeIdException(
            "snowflakeid.store is datasource, but the application has no DataSource and no"
                + " MongoDB. "
                + WAYS_OUT);
      }
      return null;
    }
    requireOpen();
    Choice choice =
        switch (kind) {
          case JDBC -> {
            DataSource dataSource = only(DataSource.class);
            yield apartFromCaller(() -> dataSourceStores.of(dataSource));
          }
          case MONGODB -> new Choice(Blocking.store(only(MongoDatabaseFactory.class)), null);
          case REACTIVE_MONGODB ->
              new Choice(Reactive.store(only(ReactiveMongoDatabaseFactory.class)), null);
          case R2DBC ->
              throw new SnowflakeIdException(
                  "The application reaches its database only through R2DBC, which cannot be a"
                      + " store. The same database can, by its JDBC URL. "
                      + WAYS_OUT);
          case MONGODB_CLIENT, REACTIVE_MONGODB_CLIENT ->
              throw new SnowflakeIdException(
                  "The application has a MongoClient, but no MongoDatabaseFactory that names its"
                      + " database. "
                      + WAYS_OUT);
        };
    return new Choice(
        settings -> {
          requireOpen();
          return choice.provider().open(settings);
        },
        choice.unsharedPlace());
  }

  void close() {
    closed = true;
    dataSourceStores.close();
  }

  private void requireOpen() {
    if (closed) {
      throw new SnowflakeIdException(
          "No ID can be issued: the Spring context has closed, and with it the database that was"
              + " the store. Stop this work before the context closes, or set snowflakeid.store.");
    }
  }

  private boolean hasBean(Kind candidate) {
    ClassLoader loader = beans.getBeanClassLoader();
    return ClassUtils.isPresent(candidate.beanType, loader)
        && namesOf(ClassUtils.resolveClassName(candidate.beanType, loader)).length > 0;
  }

  private String[] namesOf(Class<?> type) {
    return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false);
  }

  private <T> T only(Class<T> type) {
    T bean = beans.getBeanProvider(type).getIfUnique();
    if (bean == null) {
      throw new SnowflakeIdException(
          "The application has the %s beans %s, so its store is not clear. Mark one @Primary. Or: %s"
              .formatted(type.getSimpleName(), String.join(", ", namesOf(type)), WAYS_OUT));
    }
    return bean;
  }

  /**
   * Runs on a thread with no thread locals. A database that is routed by tenant must come out the
   * same on every replica, whoever draws the first ID.
   */
  private static <T> T apartFromCaller(Supplier<T> inspection) {
    try {
      return CompletableFuture.supplyAsync(
              inspection, task -> new Thread(null, task, "snowflakeid-database", 0, false).start())
          .join();
    } catch (CompletionException e) {
      throw new SnowflakeIdException(
          "The application's database cannot be reached to serve as the store. Start it, or give it"
              + " a default route. Or: "
              + WAYS_OUT,
          e);
    }
  }

  /** Each driver is named in a class of its own, since an application may have either. */
  private static final class Blocking {
    static StoreProvider store(MongoDatabaseFactory factory) {
      return MongoStoreProvider.of(apartFromCaller(factory::getMongoDatabase));
    }
  }

  private static final class Reactive {
    static StoreProvider store(ReactiveMongoDatabaseFactory factory) {
      return ReactiveMongoStoreProvider.of(
          apartFromCaller(() -> factory.getMongoDatabase().blockOptional().orElseThrow()));
    }
  }
}
