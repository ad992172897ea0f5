package io.github.snowflakeid.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The rows of one space, as SQL sees them.
 *
 * @param scope the condition that all of them meet
 * @param mark the expression for a row's mark
 * @param offset what {@code markColumn} holds beyond the mark
 * @param literal turns a name into a value for {@code nameColumn}
 * @param nameReader reads {@code nameColumn} as the first column of a result
 */
record MarkRows(
    Dialect dialect,
    String table,
    String scope,
    String nameColumn,
    String markColumn,
    String mark,
    int offset,
    UnaryOperator<String> literal,
    Session.Reader<String> nameReader) {

  String named(Collection<String> names) {
    return names.stream().map(literal).collect(joining(", ", nameColumn + " IN (", ")"));
  }

  /** Returns an UPDATE that locks its rows in order, so that two of them cannot deadlock. */
  String update(String assignment, Collection<String> names, String more) {
    if (names.size() == 1) {
      return updateOne(assignment, literal.apply(names.iterator().next()), more);
    }
    String where = " WHERE " + scope + " AND ";
    String chosen = named(names);
    String order = " ORDER BY " + nameColumn;
    if (dialect == Dialect.POSTGRESQL) {
      chosen =
          "%s = ANY (ARRAY(SELECT %s FROM %s FOR UPDATE))"
              .formatted(nameColumn, nameColumn, table + where + chosen + order);
    }
    String update = "UPDATE " + table + " SET " + assignment + where + chosen + more;
    return dialect == Dialect.MYSQL ? update + order : update;
  }

  /** Returns an UPDATE of one row, whose name is given as SQL. */
  String updateOne(String assignment, String name, String more) {
    return "UPDATE "
        + table
        + " SET "
        + assignment
        + " WHERE "
        + scope
        + " AND "
        + nameColumn
        + " = "
        + name
        + more;
  }

  String assignMark(String value) {
    return markColumn + " = " + value + (offset == 0 ? "" : " + " + offset);
  }

  /** Returns an expression that has each item's value in that item's row. */
  <T> String each(List<T> items, Function<T, String> name, Function<T, Object> value) {
    Object first = value.apply(items.get(0));
    if (items.stream().allMatch(item -> value.apply(item).equals(first))) {
      return first.toString();
    }
    return items.stream()
        .map(item -> " WHEN " + literal.apply(name.apply(item)) + " THEN " + value.apply(item))
        .collect(joining("", "CASE " + nameColumn, " END"));
  }
}
