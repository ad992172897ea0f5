package io.github.snowflakeid.redis;

import io.github.snowflakeid.internal.remote.Warnings;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/** Refuses a server whose settings can lose a write that it has acknowledged. */
final class Durability {
  static final String ACCEPT_LOSS = "store-accept-data-loss";

  private record Rule(String setting, String safe, String advice) {}

  private static final List<Rule> RULES =
      List.of(
          new Rule("appendonly", "yes", "yes"),
          new Rule("appendfsync", "always", "always"),
          new Rule("no-appendfsync-on-rewrite", "no", "no"),
          // The volatile policies evict only keys that expire, and marks never do.
          new Rule("maxmemory-policy", "noeviction|volatile-.*", "noeviction"));

  private final String server;
  private final boolean accepted;

  Durability(String server, StoreSettings settings) {
    this.server = server;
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
    // A replica may be writable, but its next synchronisation discards the writes.
    String primary = setting(redis, "slaveof");
    if (primary != null && !primary.isEmpty()) {
      throw Redis.replica(server);
    }
    List<String> faults = new ArrayList<>();
    boolean hidden = false;
    for (Rule rule : RULES) {
      String value = setting(redis, rule.setting());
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
              + " does not show its settings (CONFIG GET). IDs can repeat unless it has appendonly"
              + " yes, appendfsync always and maxmemory-policy noeviction. Check them, then silence"
              + " this with snowflakeid."
              + ACCEPT_LOSS
              + "=true.");
    }
  }

  private static @Nullable String setting(Jedis redis, String name) {
    try {
      return redis.configGet(name).get(name);
    } catch (JedisDataException e) {
      // Other errors, such as BUSY and NOAUTH, must not let an unsafe server pass.
      if (String.valueOf(e.getMessage()).matches("(?s)(ERR|NOPERM) (?!max number).*")) {
        return null;
      }
      throw e;
    }
  }
}
