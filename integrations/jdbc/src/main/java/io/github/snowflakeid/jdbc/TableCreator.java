package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.internal.remote.Warnings;
import io.github.snowflakeid.store.StoreException;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** Creates the marks table, once, however many processes and roles try at the same moment. */
final class TableCreator {
  /** PostgreSQL's schemas in which the same URL finds another such table under another role. */
  private static final String TWINS =
      """
      SELECT quote_ident(nspname)
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace, pg_settings path
      WHERE relname = 'snowflakeid_marks' AND NOT pg_table_is_visible(c.oid)
        AND path.name = 'search_path'
        AND (path.source IN ('user', 'database user') OR path.setting LIKE '%$user%'
          AND (nspname = 'public' OR nspname IN (SELECT rolname FROM pg_roles)))""";

  private static final String TWIN_ADVICE =
      " holds a table snowflakeid_marks that this role's search path does not lead to, and two"
          + " tables issue the same IDs. To share it, grant this role its use and add currentSchema"
          + " to the URL.";

  private TableCreator() {}

  static void create(Session session, String table) throws SQLException {
    try {
      switch (session.dialect) {
        case POSTGRESQL -> createUnlessTwin(session, table);
        case MYSQL -> session.execute(session.dialect.createTable(table));
        case H2 -> createAndRename(session);
      }
    } catch (SQLException e) {
      if (Failures.isDenied(e)) {
        throw StoreException.refused(
            "The table snowflakeid_marks is missing, and the database user lacks the privilege to"
                + " create it. Run this, and grant SELECT, INSERT and UPDATE on the table: "
                + session.dialect.createTable().replaceAll("\\s+", " "));
      }
      // IF NOT EXISTS does not cover a rival who is creating the table at this moment.
      if (!Failures.isDuplicate(e)) {
        throw e;
      }
    }
  }

  /** Two tables that are in use may belong to two applications, so neither is refused. */
  static void warnOfTwin(Session session) throws SQLException {
    for (String schema : twins(session)) {
      Warnings.once("The schema " + schema + TWIN_ADVICE);
    }
  }

  private static void createUnlessTwin(Session session, String table) throws SQLException {
    String create = session.dialect.createTable(table);
    try {
      session.execute(
          """
          DO $create$ BEGIN
            PERFORM pg_advisory_xact_lock(hashtext('snowflakeid_marks'));
            IF NOT EXISTS (%s) THEN %s; END IF;
          END $create$"""
              .formatted(TWINS, create));
    } catch (SQLException e) {
      if (!Failures.isUnsupported(e)) {
        throw e;
      }
      session.execute(create);
    }
    List<String> twins = twins(session);
    if (!twins.isEmpty() && !exists(session)) {
      throw StoreException.refused(
          "The schema "
              + twins.get(0)
              + TWIN_ADVICE
              + " To keep IDs apart on purpose, create your own as in docs/stores.md.");
    }
  }

  private static List<String> twins(Session session) throws SQLException {
    return session.query(row -> row.getString(1), TWINS);
  }

  /**
   * H2 shows a new table before it has its primary key. Rivals could each insert the same row in
   * between, and all be granted the first range.
   */
  private static void createAndRename(Session session) throws SQLException {
    String draft = "snowflakeid_draft_" + UUID.randomUUID().toString().replace("-", "");
    session.execute(session.dialect.createTable(draft));
    try {
      session.execute("ALTER TABLE " + draft + " RENAME TO snowflakeid_marks");
    } catch (SQLException e) {
      session.execute("DROP TABLE " + draft);
      // A rival who wins narrowly causes a general error, so only a look tells what happened.
      if (!exists(session)) {
        throw e;
      }
    }
  }

  private static boolean exists(Session session) throws SQLException {
    try {
      session.execute("SELECT 1 FROM snowflakeid_marks WHERE 1 = 0");
      return true;
    } catch (SQLException e) {
      if (Failures.isMissingTable(e)) {
        return false;
      }
      throw e;
    }
  }
}
