package io.github.snowflakeid.redis;

import io.github.snowflakeid.internal.remote.BoundedConnection;
import io.github.snowflakeid.internal.remote.ServerUrl;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Marks as Redis keys: a hash for each layout, and an integer for each counter.
 *
 * <p>Each call is one script, which first checks the namespace's format. Lua's numbers are doubles,
 * so marks go in and come out as strings.
 */
final class RedisStore implements Store {
  private static final String READING =
      """
      local format = redis.call('GET', KEYS[1])
      if format and format ~= '1' then return redis.error_reply('FORMAT ' .. format) end
      """;
  private static final String WRITING =
      READING + "if not format then redis.call('SET', KEYS[1], '1') end\n";

  private static final String SWAP_FIELD =
      """
      if (redis.call('HGET', KEYS[2], ARGV[1]) or '0') ~= ARGV[2] then return {} end
      redis.call('HSET', KEYS[2], ARGV[1], ARGV[3])
      return {ARGV[3]}""";
  private static final String SWAP_COUNTER =
      """
      if (redis.call('GET', KEYS[2]) or '0') ~= ARGV[2] then return {} end
      redis.call('SADD', KEYS[3], ARGV[1])
      redis.call('SET', KEYS[2], ARGV[3])
      return {ARGV[3]}""";
  private static final String ADD =
      """
      redis.call('SADD', KEYS[3], ARGV[1])
      redis.call('INCRBY', KEYS[2], ARGV[2])
      return {redis.call('GET', KEYS[2])}""";
  private static final String DEFINE =
      """
      redis.call('HSETNX', KEYS[2], ARGV[1], ARGV[2])
      return {redis.call('HGET', KEYS[2], ARGV[1])}""";
  private static final String GET_FIELD = "return {redis.call('HGET', KEYS[2], ARGV[1]) or '0'}";
  private static final String GET_HASH = "return redis.call('HGETALL', KEYS[2])";
  private static final String GET_NAMES = "return redis.call('SMEMBERS', KEYS[2])";
  private static final String GET_COUNTERS =
      """
      local marks = {}
      for i = 2, #KEYS do marks[i - 1] = redis.call('GET', KEYS[i]) or '0' end
      return marks""";

  private final String prefix;
  private final Redis server;
  private final Durability durability;
  private final BoundedConnection<Jedis> line;

  /** A server may come back with other settings, so each connection is checked before it writes. */
  private volatile @Nullable Jedis checked;

  RedisStore(StoreSettings settings) {
    prefix = "snowflakeid:{" + ServerUrl.escape(settings.namespace()) + "}:";
    server = new Redis(settings);
    durability = new Durability(server.name, settings);
    line = new BoundedConnection<>(server.name, server, settings.timeout(), BoundedConnection.IDLE);
  }

  @Override
  public long read(String space, String name) {
    return space.equals(SEGMENTS)
        ? line.call(redis -> mark(query(redis, GET_COUNTERS, List.of(counter(name))).get(0)))
        : line.call(redis -> mark(query(redis, GET_FIELD, List.of(marks(space)), name).get(0)));
  }

  @Override
  public Map<String, Long> readAll(String space) {
    return space.equals(SEGMENTS) ? line.call(this::counters) : hash(marks(space), this::mark);
  }

  @Override
  public boolean compareAndSet(String space, String name, long expected, long mark) {
    boolean counts = space.equals(SEGMENTS);
    String script = counts ? SWAP_COUNTER : SWAP_FIELD;
    List<String> keys = counts ? List.of(counter(name), "counters") : List.of(marks(space));
    return line.call(
        redis -> !write(redis, script, keys, name, "" + expected, "" + mark).isEmpty());
  }

  @Override
  public long add(String name, long amount) {
    return line.call(
        redis -> {
          try {
            return mark(
                write(redis, ADD, List.of(counter(name), "counters"), name, "" + amount).get(0));
          } catch (JedisDataException e) {
            throw String.valueOf(e.getMessage()).contains("would overflow")
                ? StoreException.exhausted(name)
                : e;
          }
        });
  }

  @Override
  public String define(String generator, String definition) {
    return line.call(
        redis -> write(redis, DEFINE, List.of("definitions"), generator, definition).get(0));
  }

  @Override
  public Map<String, String> definitions() {
    return hash("definitions", Function.identity());
  }

  @Override
  public void close() {
    line.close();
  }

  private static String marks(String space) {
    return "marks:" + space;
  }

  private static String counter(String name) {
    return "counter:" + name;
  }

  private Map<String, Long> counters(Jedis redis) {
    List<String> names = query(redis, GET_NAMES, List.of("counters"));
    List<String> marks =
        query(redis, GET_COUNTERS, names.stream().map(RedisStore::counter).toList());
    Map<String, Long> counters = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      counters.put(names.get(i), mark(marks.get(i)));
    }
    return counters;
  }

  private <T> Map<String, T> hash(String key, Function<String, T> parse) {
    List<String> pairs = line.call(redis -> query(redis, GET_HASH, List.of(key)));
    Map<String, T> hash = new HashMap<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      hash.put(pairs.get(i), parse.apply(pairs.get(i + 1)));
    }
    return hash;
  }

  private long mark(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw StoreException.refused(
          server.name + " holds a mark under " + prefix + " that is not a number. Restore it.");
    }
  }

  private List<String> query(Jedis redis, String script, List<String> keys, String... values) {
    return run(redis, READING + script, keys, values);
  }

  private List<String> write(Jedis redis, String script, List<String> keys, String... values) {
    if (redis != checked) {
      durability.check(redis);
      checked = redis;
    }
    return run(redis, WRITING + script, keys, values);
  }

  private List<String> run(Jedis redis, String script, List<String> keys, String... values) {
    List<String> whole = new ArrayList<>(List.of(prefix + "format"));
    keys.forEach(key -> whole.add(prefix + key));
    try {
      List<?> reply = (List<?>) redis.eval(script, whole, List.of(values));
      return reply.stream().map(String.class::cast).toList();
    } catch (JedisDataException e) {
      String reply = String.valueOf(e.getMessage());
      if (reply.startsWith("FORMAT ")) {
        throw StoreException.refused(
            server.name
                + " holds marks in format "
                + reply.substring("FORMAT ".length())
                + ", but this version reads format 1. Upgrade snowflakeid-redis.");
      }
      throw e;
    }
  }
}
