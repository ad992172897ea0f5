package io.github.snowflakeid.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.store.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;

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
              "The store's database is "
                  + product
                  + ", but only PostgreSQL, MySQL, MariaDB and H2 can be stores. Set"
                  + " snowflakeid.store to one of those, to redis://, zookeeper:// or mongodb://,"
                  + " or to file:DIR with a fixed snowflakeid.node for each replica.");
    };
  }

  /**
   * Returns text as a literal for a column of the marks table. Nothing in it can end the literal,
   * whatever the server's rules for quotes and backslashes are set to.
   */
  String exact(String text) {
    if (this != POSTGRESQL) {
      return "X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }
    StringBuilder literal = new StringBuilder("E'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < 0x80 && !Character.isLetterOrDigit(c)) {
        literal.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else {
        literal.append(c);
      }
    }
    return literal.append('\'').toString();
  }

  String exact(ResultSet row, int column) throws SQLException {
    return this == POSTGRESQL ? row.getString(column) : new String(row.getBytes(column), UTF_8);
  }

  /** As {@link #exact(String)}, for a column of characters, whose collation then applies. */
  String collated(String text) {
    return switch (this) {
      case POSTGRESQL -> exact(text);
      case MYSQL -> "_utf8mb4 " + exact(text);
      case H2 -> "UTF8TOSTRING(" + exact(text) + ")";
    };
  }

  /** Ends an INSERT that passes over rows that exist. H2 has no such clause. */
  String unlessPresent() {
    return switch (this) {
      case POSTGRESQL -> " ON CONFLICT DO NOTHING";
      case MYSQL -> " ON DUPLICATE KEY UPDATE mark = mark";
      case H2 -> "";
    };
  }

  String createTable() {
    return createTable(MarksTable.NAME);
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
