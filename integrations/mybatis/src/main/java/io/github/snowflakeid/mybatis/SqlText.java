package io.github.snowflakeid.mybatis;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the words of a statement say about it. */
final class SqlText {
  private static final String COMMENT = "--[^\\n]*+|/\\*.*?\\*/";

  private static final Pattern INSERT =
      Pattern.compile("(?is)(?:\\s++|" + COMMENT + ")*+(?:insert|replace)\\b");

  /** It also matches comments and quoted text, to pass over the words in them. */
  private static final Pattern SOURCE_OF_ROWS =
      Pattern.compile(
          "(?is)" + COMMENT + "|'[^']*+'|\"[^\"]*+\"|`[^`]*+`|\\b(values?\\s*+\\()|\\b(select)\\b");

  private static final Pattern UPSERT =
      Pattern.compile("(?i)\\b(?:on\\s++(?:duplicate|conflict)|ignore|merge|exists)\\b");

  private SqlText() {}

  static boolean isInsert(String sql) {
    return INSERT.matcher(sql).lookingAt();
  }

  static boolean mayKeepOlderRow(String sql) {
    return UPSERT.matcher(sql).find();
  }

  /** Whether an insert takes its rows from a query, and not from a list of values. */
  static boolean insertsFromSelect(String sql) {
    for (Matcher word = SOURCE_OF_ROWS.matcher(sql); word.find() && word.group(1) == null; ) {
      if (word.group(2) != null) {
        return true;
      }
    }
    return false;
  }
}
