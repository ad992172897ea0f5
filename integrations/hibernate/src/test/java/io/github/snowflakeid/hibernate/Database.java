package io.github.snowflakeid.hibernate;

import io.github.snowflakeid.SnowflakeIds;
import jakarta.persistence.EntityManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.hibernate.SessionFactory;
import org.hibernate.StatelessSession;
import org.hibernate.cfg.Configuration;
import org.hibernate.resource.jdbc.spi.StatementInspector;

/** Hibernate on H2, set up with no mention of the integration. */
final class Database implements AutoCloseable {
  /** Whether this run has the agent. */
  static final boolean WOVEN = Boolean.getBoolean("woven");

  private static final Logger LOG = Logger.getLogger("org.hibernate");

  final SessionFactory factory;
  private final List<String> statements = new ArrayList<>();

  Database(Class<?>... entities) {
    this(new Configuration(), entities);
  }

  Database(Configuration configuration, Class<?>... entities) {
    LOG.setLevel(Level.SEVERE);
    configuration.setProperty("hibernate.connection.url", "jdbc:h2:mem:" + UUID.randomUUID());
    configuration.setProperty("hibernate.hbm2ddl.auto", "create");
    configuration.setProperty("hibernate.jdbc.batch_size", "100");
    configuration.setProperty("hibernate.order_inserts", "true");
    configuration.setProperty("hibernate.implicit_naming_strategy", "component-path");
    StatementInspector inspector =
        sql -> {
          statements.add(sql.split(" ", 2)[0].toLowerCase(Locale.ROOT));
          return sql;
        };
    configuration.getProperties().put("hibernate.session_factory.statement_inspector", inspector);
    for (Class<?> entity : entities) {
      configuration.addAnnotatedClass(entity);
    }
    factory = configuration.buildSessionFactory();
  }

  static long idsUsedBy(Runnable action) {
    long before = SnowflakeIds.next();
    action.run();
    return SnowflakeIds.next() - before - 1;
  }

  <T> T get(Function<EntityManager, T> work) {
    return factory.fromTransaction(work::apply);
  }

  void run(Consumer<EntityManager> work) {
    factory.inTransaction(work::accept);
  }

  void stateless(Consumer<StatelessSession> work) {
    factory.inStatelessTransaction(work);
  }

  <T> T persist(T entity) {
    run(manager -> manager.persist(entity));
    return entity;
  }

  void execute(String sql) {
    run(manager -> manager.createNativeQuery(sql).executeUpdate());
  }

  /** The values of one column, as the database has them. */
  List<Object> column(String sql) {
    return get(
        manager -> new ArrayList<>((List<?>) manager.createNativeQuery(sql).getResultList()));
  }

  /** The first word of each statement that is prepared. A JDBC batch is prepared once. */
  List<String> statementsOf(Consumer<EntityManager> work) {
    statements.clear();
    run(work);
    return List.copyOf(statements);
  }

  @Override
  public void close() {
    factory.close();
  }
}
