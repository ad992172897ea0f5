package io.github.snowflakeid.internal.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.store.StoreException;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The file store's format, version 1: a header line, a line of tab-separated namespace, space, name
 * and value for each entry, and a line with the CRC-32 of all before it. Names hold no control
 * character, so nothing is escaped. Entries are searched as text, which is quicker than parsing.
 */
public final class MarksFile {
  private static final String MAGIC = "snowflakeid marks ";
  private static final String HEADER = MAGIC + "1\n";
  private static final String TRAILER = "crc32 ";

  public static final MarksFile EMPTY = new MarksFile(HEADER);

  private final String body;

  private MarksFile(String body) {
    this.body = body;
  }

  public static MarksFile parse(byte[] bytes, File file) {
    String text = new String(bytes, UTF_8);
    String body = text.substring(0, text.lastIndexOf("\n" + TRAILER) + 1);
    if (body.startsWith(HEADER) && text.equals(body + trailer(body))) {
      return new MarksFile(body);
    }
    String header = text.substring(0, Math.max(text.indexOf('\n'), 0));
    long version = header.startsWith(MAGIC) ? Text.number(header.substring(MAGIC.length())) : -1;
    throw StoreException.refused(
        "The store's file "
            + Text.show(file.getPath())
            + (version > 1
                ? " has format "
                    + version
                    + ", but this release reads format 1. Upgrade snowflakeid."
                : " is damaged, and is left as it is. Restore it from a backup and raise its marks,"
                    + " or move it away and set snowflakeid.start above every ID issued so far."));
  }

  public @Nullable String get(String namespace, String space, String name) {
    String key = key(namespace, space, name);
    int at = body.indexOf(key);
    return at < 0 ? null : body.substring(at + key.length(), body.indexOf('\n', at + 1));
  }

  public Map<String, String> getAll(String namespace, String space) {
    Map<String, String> values = new HashMap<>();
    String prefix = "\n" + namespace + "\t" + space + "\t";
    for (int at = body.indexOf(prefix); at >= 0; at = body.indexOf(prefix, at + 1)) {
      int tab = body.indexOf('\t', at + prefix.length());
      values.put(
          body.substring(at + prefix.length(), tab),
          body.substring(tab + 1, body.indexOf('\n', tab)));
    }
    return values;
  }

  public MarksFile with(String namespace, String space, String name, String value) {
    String key = key(namespace, space, name);
    int found = body.indexOf(key);
    int at = found < 0 ? body.length() - 1 : found;
    String rest = found < 0 ? "\n" : body.substring(body.indexOf('\n', at + 1));
    return new MarksFile(body.substring(0, at) + key + value + rest);
  }

  public byte[] toBytes() {
    return (body + trailer(body)).getBytes(UTF_8);
  }

  private static String key(String namespace, String space, String name) {
    return "\n" + namespace + "\t" + space + "\t" + name + "\t";
  }

  private static String trailer(String body) {
    CRC32 crc = new CRC32();
    crc.update(body.getBytes(UTF_8));
    return TRAILER + crc.getValue() + "\n";
  }
}
