package io.github.snowflakeid.mybatis;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the words of a statement say about it. */
final class SqlText {
  private static final String COMMENT = "--[^\\n]*+|/\\*.*?\\*/";

  private static final Pattern INSERT =
      Pattern.compile("(?is)(?:\\s++|" + COMMENT + ")*+(?:insert|replace)\\b");

  private static final Pattern NO_WORDS =
      Pattern.compile("(?s)" + COMMENT + "|'[^']*+'|\"[^\"]*+\"|`[^`]*+`");

  private static final Pattern SOURCE_OF_ROWS =
      Pattern.compile("(?i)\\b(?:values?\\s*+\\(|(select)\\b)");

  private static final Pattern UPSERT =
      Pattern.compile("(?i)\\b(?:on\\s++(?:duplicate|conflict)|ignore|merge|exists)\\b");

  private SqlText() {}

  static boolean isInsert(String sql) {
    return INSERT.matcher(sql).lookingAt();
  }

  static boolean mayKeepOlderRow(String sql) {
    return UPSERT.matcher(words(sql)).find();
  }

  /** Whether an insert takes its rows from a query, and not from a list of values. */
  static boolean insertsFromSelect(String sql) {
    Matcher source = SOURCE_OF_ROWS.matcher(words(sql));
    return source.find() && source.group(1) != null;
  }

  private static String words(String sql) {
    return NO_WORDS.matcher(sql).replaceAll(" ");
  }
}
