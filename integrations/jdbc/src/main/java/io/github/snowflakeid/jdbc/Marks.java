package io.github.snowflakeid.jdbc;

import java.sql.SQLException;
import java.util.Map;

/** A table that holds marks. The methods are those of the store. */
interface Marks {
  long read(Session session, String space, String name) throws SQLException;

  Map<String, Long> readAll(Session session, String space) throws SQLException;

  boolean compareAndSet(Session session, String space, String name, long expected, long mark)
      throws SQLException;

  long add(Session session, String name, long amount) throws SQLException;
}
