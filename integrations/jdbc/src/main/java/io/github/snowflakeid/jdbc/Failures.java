package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.store.StoreException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the databases' errors. A driver that fails to connect may quote any part of the URL, so its
 * exception is never a cause, and its words are passed on only when they can hold no secret.
 */
final class Failures {
  private static final Pattern NO_TLS =
      Pattern.compile(
          "ssl not enabled|does not support SSL|SSL Connection required|Public Key Retrieval");

  static final String READ_ONLY =
      "The database is read-only, as a replica is. Point snowflakeid.store at the primary";

  static final String MIXED_UP =
      "A pooler mixes up the connections' prepared statements. Add prepareThreshold=0 to the data"
          + " source's URL";

  private Failures() {}

  static boolean isMissingTable(SQLException e) {
    return is(e, "42P01", "42S02", "42S03", "42S04");
  }

  /** Of a row, or of a table or its type. */
  static boolean isDuplicate(SQLException e) {
    return is(e, "23505", "42P07", "42710", "42S01") || has(e, 1062);
  }

  static boolean isDenied(SQLException e) {
    return is(e, "42501", "90096") || has(e, 1044, 1142, 1143);
  }

  /** A server that speaks PostgreSQL's protocol may lack one of its functions, or withhold it. */
  static boolean isUnsupported(SQLException e) {
    return is(e, "42883", "42601", "0A000", "55000");
  }

  static boolean isNotPrepared(SQLException e) {
    return is(e, "26000");
  }

  static boolean isPreparedAlready(SQLException e) {
    return is(e, "42P05");
  }

  /** MySQL's error for arithmetic that overflows. */
  static boolean isOverflow(SQLException e) {
    return has(e, 1690);
  }

  static StoreException unchangeable(String table) {
    return StoreException.refused(
        "The table "
            + table
            + " does not keep what is written to it. Check its columns against docs/stores.md, and"
            + " remove any row security, and any trigger that changes its marks.");
  }

  /** The server has rolled the statement back in favour of a rival's. */
  static boolean isRolledBack(SQLException e) {
    return is(e, "40001", "40P01");
  }

  /**
   * PostgreSQL's and H2's drivers have states for it, and the others give it none, or fail to parse
   * its port.
   */
  static boolean isBadUrl(SQLException e) {
    Throwable cause = e.getCause();
    for (Throwable deeper = cause; deeper != null; deeper = deeper.getCause()) {
      if (deeper instanceof NumberFormatException) {
        return true;
      }
    }
    return e.getSQLState() == null
        ? !(cause instanceof IOException)
        : is(e, "90046", "90066", "90113") || (is(e, "99999") && cause == null);
  }

  /** Takes a test for whether the driver's words can be shown. */
  static StoreException explain(Throwable failure, boolean connected, Predicate<String> harmless) {
    SQLException sql = null;
    Throwable root = failure;
    String refusal = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      root = cause;
      // A pool wraps the driver's exception in its own.
      sql = cause instanceof SQLException e && e.getSQLState() != null ? e : sql;
      if (cause instanceof CertificateException || NO_TLS.matcher(firstLine(cause)).find()) {
        refusal =
            "The driver and the database do not agree on TLS. Check the server's certificate, and"
                + " the URL's SSL options";
      }
    }
    String detail = " (" + root.getClass().getSimpleName();
    if (sql != null) {
      refusal = refusal == null ? refusal(sql, connected) : refusal;
      detail += ", SQLSTATE " + sql.getSQLState() + ", code " + sql.getErrorCode();
      detail += connected || harmless.test(firstLine(sql)) ? ": " + firstLine(sql) : "";
    }
    if (refusal != null) {
      return StoreException.refused(refusal + detail + ").");
    }
    if (sql != null && has(sql, 1203, 1226)) {
      return StoreException.unavailable(
          "The database user has used up a quota of connections or statements" + detail + ").");
    }
    String text = connected ? "A call to the database failed" : "The database cannot be reached";
    return StoreException.unavailable(text + detail + ").");
  }

  private static @Nullable String refusal(SQLException e, boolean connected) {
    // PostgreSQL's driver says 08004 when the server asks for a password and there is none.
    if (e.getSQLState().startsWith("28") || (is(e, "08004") && has(e, 0))) {
      return "The database refuses the user or the password. Correct snowflakeid.store-user and"
          + " snowflakeid.store-password";
    }
    if (is(e, "25006", "90097") || has(e, 1290, 1792, 1836)) {
      return READ_ONLY;
    }
    if (is(e, "90040")) {
      return "The H2 user lacks the privilege to run CHECKPOINT SYNC, without which H2 can lose a"
          + " commit. Use an admin";
    }
    if (isDenied(e)) {
      return "The database user lacks a privilege. Create the table snowflakeid_marks as in"
          + " docs/stores.md, and grant SELECT, INSERT and UPDATE on it";
    }
    if (is(e, "3D000", "3F000", "90146", "90149") || has(e, 1046, 1049)) {
      return "The database or schema does not exist. Name an existing one in snowflakeid.store";
    }
    if (isNotPrepared(e) || isPreparedAlready(e)) {
      return MIXED_UP;
    }
    boolean otherColumns = is(e, "42703", "42804", "42883", "42S22");
    if (connected && (isMissingTable(e) || otherColumns || e.getSQLState().startsWith("22"))) {
      return "A table is missing or differs from the one in docs/stores.md. Correct it";
    }
    return null;
  }

  private static String firstLine(Throwable e) {
    return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
  }

  private static boolean is(SQLException e, String... states) {
    return e.getSQLState() != null && Set.of(states).contains(e.getSQLState());
  }

  private static boolean has(SQLException e, Integer... mysqlCodes) {
    return Set.of(mysqlCodes).contains(e.getErrorCode());
  }
}
