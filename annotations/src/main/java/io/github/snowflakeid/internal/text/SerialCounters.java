package io.github.snowflakeid.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.internal.settings.Settings;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * The names under which stores count serial numbers. This is a stored format, in version 1: a name
 * that changed would start its count again, and so repeat numbers.
 *
 * <pre>
 * name  = " serial 1 " label
 * label = generator ":" before "{serial}" after    if the name then has at most 128 UTF-16 units
 *       | "#" SHA-256 of that label in UTF-8, in lower-case hex
 * </pre>
 *
 * <p>In the generator's name a backslash precedes each backslash and colon, and in the text each
 * brace is doubled, so no two counters share a label. A hashed label has no colon.
 */
public final class SerialCounters {
  private static final String PREFIX = " serial 1 ";
  private static final int MAX_NAME_LENGTH = 128;

  private SerialCounters() {}

  public static String name(String generator, Frame frame) {
    String owner = Settings.generatorName(generator).replace("\\", "\\\\").replace(":", "\\:");
    return ofLabel(owner + ":" + escape(frame.before) + "{serial}" + escape(frame.after));
  }

  /** Returns the name of the counter that an operator knows by this label. */
  public static String ofLabel(String label) {
    boolean fits = PREFIX.length() + label.length() <= MAX_NAME_LENGTH;
    return PREFIX + (fits ? label : "#" + sha256(label));
  }

  /** Returns what an operator sees of a name, such as <code>orders:A-2026-{serial}</code>. */
  public static String label(String name) {
    return name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : name.strip();
  }

  private static String escape(String text) {
    return text.replace("{", "{{").replace("}", "}}");
  }

  private static String sha256(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(hash);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256.", e);
    }
  }
}
