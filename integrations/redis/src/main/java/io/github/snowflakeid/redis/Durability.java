package io.github.snowflakeid.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.internal.remote.Warnings;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;

/** Refuses a server whose settings can lose a write that it has acknowledged. */
final class Durability {
  static final String ACCEPT_LOSS = "store-accept-data-loss";

  /** Takes the field of INFO that shows the same, or "". */
  private record Rule(String setting, String infoField, String safe, String advice) {}

  private static final List<Rule> RULES =
      List.of(
          new Rule("appendonly", "aof_enabled", "yes", "yes"),
          new Rule("appendfsync", "", "always", "always"),
          new Rule("no-appendfsync-on-rewrite", "", "no", "no"),
          // The volatile policies evict only keys that expire, and marks never do.
          new Rule("maxmemory-policy", "maxmemory_policy", "noeviction|volatile-.*", "noeviction"));

  private static final Pattern INFO_FIELD = Pattern.compile("(?m)^(\\w+):(.*)$");
  private static final Map<String, String> FLAGS = Map.of("0", "no", "1", "yes");

  private final String server;
  private final Supplier<StoreException> replica;
  private final boolean accepted;

  Durability(String server, StoreSettings settings, Supplier<StoreException> replica) {
    this.server = server;
    this.replica = replica;
    String value = settings.option(ACCEPT_LOSS).orElse("false").strip().toLowerCase(Locale.ROOT);
    if (!value.equals("true") && !value.equals("false")) {
      throw StoreException.refused("snowflakeid." + ACCEPT_LOSS + " must be true or false.");
    }
    accepted = value.equals("true");
  }

  void check(Jedis redis) {
    if (accepted) {
      return;
    }
    // Managed services block CONFIG and allow INFO, while an ACL may do the opposite.
    Map<String, String> info = info(redis);
    // A replica may be writable, but its next synchronisation discards the writes.
    String primary = setting(redis, "slaveof");
    if ((primary != null && !primary.isEmpty()) || "slave".equals(info.get("role"))) {
      throw replica.get();
    }
    List<String> faults = new ArrayList<>();
    boolean hidden = false;
    for (Rule rule : RULES) {
      String value = setting(redis, rule.setting());
      value = value == null ? info.get(rule.infoField()) : value;
      hidden |= value == null;
      if (value != null && !value.matches(rule.safe())) {
        faults.add(rule.setting() + " is " + value + " (needs " + rule.advice() + ")");
      }
    }
    if (!faults.isEmpty()) {
      throw StoreException.refused(
          server
              + " can lose an acknowledged write, and so repeat IDs: "
              + String.join(", ", faults)
              + ". Change these, or accept the risk with snowflakeid."
              + ACCEPT_LOSS
              + "=true.");
    }
    if (hidden) {
      Warnings.once(
          server
              + " does not show all its settings (CONFIG GET). IDs can repeat unless it has appendonly"
              + " yes, appendfsync always and maxmemory-policy noeviction. Check them, then silence"
              + " this with snowflakeid."
              + ACCEPT_LOSS
              + "=true.");
    }
  }

  /** Returns the fields of INFO, with 0 and 1 as CONFIG spells them. */
  private static Map<String, String> info(Jedis redis) {
    Map<String, String> fields = new HashMap<>();
    if (ask(redis, Command.INFO) instanceof byte[] text) {
      INFO_FIELD
          .matcher(new String(text, UTF_8))
          .results()
          .forEach(
              line -> fields.put(line.group(1), FLAGS.getOrDefault(line.group(2), line.group(2))));
    }
    return fields;
  }

  private static @Nullable String setting(Jedis redis, String name) {
    return ask(redis, Command.CONFIG, "GET", name) instanceof List<?> pair && pair.size() == 2
        ? new String((byte[]) pair.get(1), UTF_8)
        : null;
  }

  /** Returns the raw reply, whose type is the same in every Jedis, or null if it is blocked. */
  private static @Nullable Object ask(Jedis redis, Command command, String... arguments) {
    try {
      return redis.sendCommand(command, arguments);
    } catch (JedisDataException e) {
      // Other errors, such as BUSY and NOAUTH, must not let an unsafe server pass.
      if (String.valueOf(e.getMessage()).matches("(?s)(ERR|NOPERM) (?!max number).*")) {
        return null;
      }
      throw e;
    }
  }
}
