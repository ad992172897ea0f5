package io.github.snowflakeid.mybatis;

import io.github.snowflakeid.SnowflakeIds;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;

/** An H2 database with one table, which is read here without MyBatis. */
final class Database {
  /** Whether this run has the agent. */
  static final boolean WOVEN = Boolean.getBoolean("woven");

  final UnpooledDataSource source =
      new UnpooledDataSource(
          "org.h2.Driver", "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1", "", "");

  Database() {
    execute(
        "create table item(id bigint primary key, number bigint, code varchar, uuid uuid, serial bigint, parent bigint, name varchar)");
  }

  static long idsUsedBy(Runnable action) {
    long before = SnowflakeIds.next();
    action.run();
    return SnowflakeIds.next() - before - 1;
  }

  <C extends Configuration> C configure(C configuration) {
    configuration.setEnvironment(new Environment("test", new JdbcTransactionFactory(), source));
    configuration.getTypeHandlerRegistry().register(UUID.class, new UuidHandler());
    return configuration;
  }

  /** Opens a session that commits each statement, with the integration registered. */
  SqlSession open(Class<?> mapper) {
    return open(new Configuration(), mapper);
  }

  SqlSession open(Configuration configuration, Class<?> mapper) {
    configure(configuration).addMapper(mapper);
    MyBatisIds.register(configuration);
    return new SqlSessionFactoryBuilder().build(configuration).openSession(true);
  }

  void execute(String sql) {
    column(sql);
  }

  List<Object> column(String sql) {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      List<Object> values = new ArrayList<>();
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          values.add(rows.getObject(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
