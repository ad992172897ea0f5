package io.github.snowflakeid.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.settings.Setting;
import io.github.snowflakeid.internal.settings.Settings;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a secret, and the token formats: 18 bytes in URL-safe Base64, which leaves no spare
 * bit and so no second spelling.
 *
 * <pre>
 * format (1 byte) | AES-256(ID (8), zeros (6), format (1), key version (1)) | key version (1)
 * </pre>
 *
 * <p>AES permutes the block, so a block that no holder of the key made opens to random bytes, and
 * passes the check of its second half once in 2^64. The clear bytes stand at the two ends so that a
 * token does not begin or end with punctuation, which command lines and link detectors misread.
 *
 * <p>Format 1 stands alone. Format 2 follows a prefix and an underscore, and its AES key is derived
 * from that prefix too, so under any other it opens to random bytes.
 */
public final class Keyring {
  private static final int MIN_KEY = 32;
  private static final int LAST_VERSION = 255;
  private static final int BLOCK = 16;
  private static final Pattern NUMBERED = Pattern.compile("(?s)([0-9]+)\\s*:\\s*(.*)");
  private static final Pattern TOKEN = Pattern.compile("[A-Za-z0-9_-]{24}");
  private static final String MAKE_ONE =
      " Make a key with: java -jar snowflakeid-cli.jar token secret";

  private final Map<Integer, Key> keys = new LinkedHashMap<>();
  private final int current;
  private final int format;

  /** What stands before each token: nothing, or a prefix and an underscore. */
  private final String lead;

  /** Reads a secret. The label names it in a refusal, which shows no part of it. */
  public Keyring(String label, String secret) {
    format = 1;
    lead = "";
    String[] entries = secret.split(",", -1);
    for (int i = 0; i < entries.length; i++) {
      String subject = entries.length == 1 ? label : label + ", at entry " + (i + 1) + ",";
      Matcher numbered = NUMBERED.matcher(entries[i].strip());
      boolean hasNumber = numbered.matches();
      if (!hasNumber && entries.length > 1) {
        throw new SnowflakeIdException(
            subject
                + " has no version. Write several keys as 2:NEW,1:OLD, with no comma in a key.");
      }
      long version = hasNumber ? Text.number(numbered.group(1)) : 1;
      if (version < 1 || version > LAST_VERSION || keys.containsKey((int) version)) {
        throw new SnowflakeIdException(
            subject + " needs another version. Give each key its own, from 1 to 255.");
      }
      String key = hasNumber ? numbered.group(2) : entries[i].strip();
      if (key.codePointCount(0, key.length()) < MIN_KEY) {
        throw new SnowflakeIdException(
            subject + " is too short: a key needs at least 32 random characters." + MAKE_ONE);
      }
      keys.put((int) version, new Key(key, "snowflakeid token 1"));
    }
    current = keys.keySet().iterator().next();
  }

  private Keyring(Keyring secret, String prefix) {
    format = 2;
    lead = prefix + "_";
    current = secret.current;
    secret.keys.forEach(
        (version, key) -> keys.put(version, new Key(key.text, "snowflakeid token 2 " + prefix)));
  }

  public static Keyring of(Settings settings) {
    Setting secret = settings.get("secret");
    if (secret == null) {
      throw new SnowflakeIdException(
          "Tokens need snowflakeid.secret or SNOWFLAKEID_SECRET, but neither is set." + MAKE_ONE);
    }
    return new Keyring(secret.label(), secret.text());
  }

  /** Returns an entry for a secret, with 256 random bits. */
  public static String newKey(int version) {
    if (version < 1 || version > LAST_VERSION) {
      throw new SnowflakeIdException("The key version is " + version + ". Use 1 to 255.");
    }
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    return version + ":" + Base64.getUrlEncoder().withoutPadding().encodeToString(key);
  }

  public Keyring withPrefix(String prefix) {
    PublicPrefix.require(prefix);
    return new Keyring(this, prefix);
  }

  public String encode(long id) {
    byte[] plain = ByteBuffer.allocate(BLOCK).putLong(id).putLong(check(current)).array();
    ByteBuffer token = ByteBuffer.allocate(BLOCK + 2);
    token.put((byte) format).put(apply(key(current).encrypt, plain, 0)).put((byte) current);
    return lead + Base64.getUrlEncoder().encodeToString(token.array());
  }

  /** A refusal leaves the text out, since it comes from outside or may be a misplaced secret. */
  public long decode(@Nullable String text) {
    String token = text != null && text.startsWith(lead) ? text.substring(lead.length()) : "";
    if (!TOKEN.matcher(token).matches()) {
      throw new SnowflakeIdException(
          "The text is not a token, which is "
              + (lead.isEmpty() ? "" : lead + " and ")
              + "24 letters, digits, hyphens and underscores.");
    }
    byte[] bytes = Base64.getUrlDecoder().decode(token);
    if (bytes[0] != format) {
      throw new SnowflakeIdException(
          "The token is not in format "
              + format
              + ": it was altered, its prefix was added or removed, or a later release made it.");
    }
    int version = Byte.toUnsignedInt(bytes[BLOCK + 1]);
    ByteBuffer plain = ByteBuffer.wrap(apply(key(version).decrypt, bytes, 1));
    if (plain.getLong(Long.BYTES) != check(version)) {
      throw new SnowflakeIdException(
          "The token does not open with key "
              + version
              + ": it was altered (letter case counts), or another secret "
              + (lead.isEmpty() ? "" : "or prefix ")
              + "made it.");
    }
    return plain.getLong(0);
  }

  private Key key(int version) {
    Key key = keys.get(version);
    if (key == null) {
      throw new SnowflakeIdException(
          "The token names key "
              + version
              + ", but the secret holds "
              + keys.keySet()
              + ". Unless the token was altered or that key is retired, add it to the secret.");
    }
    return key;
  }

  private long check(int version) {
    return ((long) format << 8) | version;
  }

  private static byte[] apply(Cipher cipher, byte[] bytes, int offset) {
    try {
      // A cipher has state, and one block takes far less time than making a cipher does.
      synchronized (cipher) {
        return cipher.doFinal(bytes, offset, BLOCK);
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES refused a whole block.", e);
    }
  }

  private static final class Key {
    final String text;
    final Cipher encrypt;
    final Cipher decrypt;

    Key(String text, String purpose) {
      this.text = text;
      try {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(text.getBytes(UTF_8), "HmacSHA256"));
        byte[] derived = mac.doFinal(purpose.getBytes(UTF_8));
        encrypt = cipher(Cipher.ENCRYPT_MODE, derived);
        decrypt = cipher(Cipher.DECRYPT_MODE, derived);
      } catch (GeneralSecurityException e) {
        throw new SnowflakeIdException("This JVM lacks AES-256 or HMAC, which tokens need.", e);
      }
    }

    private static Cipher cipher(int mode, byte[] key) throws GeneralSecurityException {
      // With a single block, ECB is the bare block cipher.
      Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
      cipher.init(mode, new SecretKeySpec(key, "AES"));
      return cipher;
    }
  }
}
