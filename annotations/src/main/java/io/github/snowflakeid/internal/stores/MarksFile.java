package io.github.snowflakeid.internal.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.store.StoreException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The file store's format, version 1: a header line, a line of tab-separated namespace, space, name
 * and value for each entry, and a line with the CRC-32 of all before it. Names hold no control
 * character, so nothing is escaped.
 */
final class MarksFile {
  private static final String MAGIC = "snowflakeid marks ";
  private static final String HEADER = MAGIC + "1\n";
  private static final String TRAILER = "crc32 ";

  /** Values by all that precedes them in their line, in the file's order. */
  private final Map<String, String> entries = new LinkedHashMap<>();

  private boolean changed;

  static MarksFile parse(byte[] bytes, Path file) {
    String text = new String(bytes, UTF_8);
    String body = text.substring(0, text.lastIndexOf("\n" + TRAILER) + 1);
    if (body.startsWith(HEADER) && text.equals(body + trailer(body))) {
      MarksFile marks = new MarksFile();
      for (String line : body.substring(HEADER.length()).split("\n", -1)) {
        int valueAt = line.lastIndexOf('\t') + 1;
        if (valueAt > 0) {
          marks.entries.put(line.substring(0, valueAt), line.substring(valueAt));
        }
      }
      return marks;
    }
    String header = text.substring(0, Math.max(text.indexOf('\n'), 0));
    long version = header.startsWith(MAGIC) ? Text.number(header.substring(MAGIC.length())) : -1;
    throw StoreException.refused(
        "The store's file "
            + Text.show(file.toString())
            + (version > 1
                ? " has format "
                    + version
                    + ", but this release reads format 1. Upgrade snowflakeid."
                : " is damaged, and is left as it is. Restore it from a backup and raise its marks,"
                    + " or move it away and set snowflakeid.start above every ID issued so far."));
  }

  @Nullable String get(String namespace, String space, String name) {
    return entries.get(prefix(namespace, space) + name + "\t");
  }

  Map<String, String> getAll(String namespace, String space) {
    Map<String, String> values = new HashMap<>();
    String prefix = prefix(namespace, space);
    for (Map.Entry<String, String> entry : entries.entrySet()) {
      String key = entry.getKey();
      if (key.startsWith(prefix)) {
        values.put(key.substring(prefix.length(), key.length() - 1), entry.getValue());
      }
    }
    return values;
  }

  void put(String namespace, String space, String name, String value) {
    entries.put(prefix(namespace, space) + name + "\t", value);
    changed = true;
  }

  boolean isChanged() {
    return changed;
  }

  byte[] toBytes() {
    StringBuilder body = new StringBuilder(HEADER);
    for (Map.Entry<String, String> entry : entries.entrySet()) {
      body.append(entry.getKey()).append(entry.getValue()).append('\n');
    }
    return (body + trailer(body.toString())).getBytes(UTF_8);
  }

  private static String prefix(String namespace, String space) {
    return namespace + "\t" + space + "\t";
  }

  private static String trailer(String body) {
    CRC32 crc = new CRC32();
    crc.update(body.getBytes(UTF_8));
    return TRAILER + crc.getValue() + "\n";
  }
}
