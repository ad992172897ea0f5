package io.github.snowflakeid.springdata;

import java.util.Map;

/** The server behind an application, as a test sees it from outside. */
interface Database {
  /** The statements that a server ran. A batch of inserts that arrives as one counts as one. */
  record Statements(long reads, long inserts, long updates) {}

  Map<String, Object> properties();

  Statements statementsOf(Runnable action);

  /** Sets a column to NULL in all rows, as in those from before it was added. */
  void erase(String table, String column);
}
