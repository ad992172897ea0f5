package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.store.StoreException;

/** What differs between the databases. */
enum Dialect {
  POSTGRESQL("TEXT", ""),
  // Bytes are compared exactly, whatever the collation and the connection's character set are.
  MYSQL("VARBINARY(512)", " ENGINE=InnoDB ROW_FORMAT=DYNAMIC"),
  H2("VARBINARY(512)", "");

  private final String textType;
  private final String tableOptions;

  Dialect(String textType, String tableOptions) {
    this.textType = textType;
    this.tableOptions = tableOptions;
  }

  static Dialect of(String product) {
    return switch (product) {
      case "PostgreSQL" -> POSTGRESQL;
      case "MySQL", "MariaDB" -> MYSQL;
      case "H2" -> H2;
      default ->
          throw StoreException.refused(
              "The store's database is " + product + ". Use PostgreSQL, MySQL, MariaDB or H2.");
    };
  }

  String createTable() {
    return createTable("snowflakeid_marks");
  }

  String createTable(String name) {
    return """
        CREATE TABLE IF NOT EXISTS %3$s (
          namespace %1$s NOT NULL,
          space %1$s NOT NULL,
          name %1$s NOT NULL,
          mark BIGINT NOT NULL,
          definition %1$s NOT NULL,
          format_version SMALLINT NOT NULL,
          PRIMARY KEY (namespace, space, name)
        )%2$s"""
        .formatted(textType, tableOptions, name);
  }
}
