package io.github.snowflakeid.springdata;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.rigs.Server;
import io.github.snowflakeid.rigs.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A schema on the one PostgreSQL server of this JVM, which counts statements itself. */
final class Postgres implements Database {
  private static Server server;
  private static JdbcTemplate admin;

  private final String schema;

  Postgres(String schema) {
    this.schema = schema;
    start();
    admin.execute("CREATE SCHEMA " + schema + "; SET search_path = " + schema);
  }

  private static void start() {
    if (server == null) {
      server = Servers.postgres("--shared_preload_libraries=pg_stat_statements", "--fsync=off");
      admin = new JdbcTemplate(new SingleConnectionDataSource(server.url(), true));
      admin.execute("CREATE EXTENSION pg_stat_statements");
    }
  }

  Postgres withTables() {
    try {
      admin.execute(new ClassPathResource("tables.sql").getContentAsString(UTF_8));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<String, Object> properties() {
    // The driver turns a JDBC batch into inserts of up to 128 rows, which makes batching visible.
    return Map.of(
        "spring.datasource.url",
        server.url() + "&reWriteBatchedInserts=true&currentSchema=" + schema,
        "spring.r2dbc.url",
        "r2dbc:postgresql://postgres@127.0.0.1:" + server.port() + "/postgres?schema=" + schema);
  }

  @Override
  public Statements statementsOf(Runnable action) {
    admin.execute("SELECT public.pg_stat_statements_reset()");
    action.run();
    return new Statements(calls("select%from%"), calls("insert%"), calls("update%"));
  }

  private static long calls(String pattern) {
    return admin.queryForObject(
        "SELECT coalesce(sum(calls), 0) FROM public.pg_stat_statements"
            + " WHERE query ILIKE ? AND query NOT LIKE '%pg\\_%'",
        Long.class, pattern);
  }

  @Override
  public void erase(String table, String column) {
    admin.update("UPDATE " + schema + "." + table + " SET " + column + " = NULL");
  }
}
