package io.github.snowflakeid.redis;

import static io.github.snowflakeid.store.Store.SEGMENTS;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.internal.remote.MarkServer;
import io.github.snowflakeid.internal.remote.ServerUrl;
import io.github.snowflakeid.internal.remote.Warnings;
import io.github.snowflakeid.internal.stores.BatchStore.Added;
import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import io.github.snowflakeid.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * A namespace's keys through one connection: a hash for each layout, an integer for each counter,
 * and a hash of failover records. The lineage is the server's replication ID.
 *
 * <p>Each call is one script, which first checks the namespace's format. Lua's numbers are doubles,
 * so marks go in and come out as strings, with "" for what is absent.
 */
final class RedisMarks implements MarkServer {
  private static final String COUNTERS = "counters";
  private static final String DEFINITIONS = "definitions";
  private static final String RECORDS = "failover";

  /** Each script has the format as its first key, and returns {@code out} unless it says else. */
  private static final String READING =
      """
      local format = redis.call('GET', KEYS[1])
      if format and format ~= '1' then return redis.error_reply('FORMAT ' .. format) end
      local out = {}
      local function lineage()
        local info = redis.pcall('INFO', 'replication')
        return type(info) == 'string' and string.match(info, 'master_replid:(%x+)') or ''
      end
      local function isCounter(key) return string.find(key, '^[^}]*}:counter:') end
      local function mark(key, name)
        if isCounter(key) then return redis.call('GET', key) end
        return redis.call('HGET', key, name)
      end
      """;

  /** The last argument is the lineage that the write is meant for. */
  private static final String WRITING =
      READING
          + """
          local meant = table.remove(ARGV)
          if meant ~= '' and meant ~= lineage() then return redis.error_reply('LINEAGE changed') end
          if not format then redis.call('SET', KEYS[1], '1') end
          """;

  private static final String READ_RECORDS =
      """
      local time = redis.pcall('TIME')
      out = time.err and {'', '0', '0'} or {lineage(), time[1], time[2]}
      for i = 1, #ARGV do out[i + 3] = redis.call('HGET', KEYS[2], ARGV[i]) or '' end
      """;
  private static final String REWRITE_RECORDS =
      """
      for i = 1, #ARGV, 3 do
        if (redis.call('HGET', KEYS[2], ARGV[i]) or '') == ARGV[i + 1] then
          redis.call('HSET', KEYS[2], ARGV[i], ARGV[i + 2])
        end
      end
      """;
  private static final String READ =
      "for i = 1, #ARGV do out[i] = mark(KEYS[i + 1], ARGV[i]) or '' end\n";
  private static final String READ_HASH = "out = redis.call('HGETALL', KEYS[2])\n";
  private static final String READ_SET = "out = redis.call('SMEMBERS', KEYS[2])\n";
  private static final String SWAP =
      """
      for i = 1, #KEYS - 2 do
        local key, name, expected, new = KEYS[i + 2], ARGV[3 * i - 2], ARGV[3 * i - 1], ARGV[3 * i]
        out[i] = new
        if (mark(key, name) or '0') ~= expected then
          out[i] = ''
        elseif isCounter(key) then
          redis.call('SADD', KEYS[2], name)
          redis.call('SET', key, new)
        else
          redis.call('HSET', key, name, new)
        end
      end
      """;

  /** A counter that cannot be raised fails alone, with the server's words as its result. */
  private static final String ADD =
      """
      for i = 1, #KEYS - 2 do
        redis.call('SADD', KEYS[2], ARGV[2 * i - 1])
        local sum = redis.pcall('INCRBY', KEYS[i + 2], ARGV[2 * i])
        if type(sum) == 'number' then
          out[i] = redis.call('GET', KEYS[i + 2])
        elseif string.find(sum.err, 'overflow') or string.find(sum.err, 'not an integer') then
          out[i] = sum.err
        else
          return sum
        end
      end
      """;

  private static final String DEFINE =
      """
      for i = 1, #ARGV, 2 do
        redis.call('HSETNX', KEYS[2], ARGV[i], ARGV[i + 1])
        out[i], out[i + 1] = ARGV[i], redis.call('HGET', KEYS[2], ARGV[i])
      end
      """;

  final Jedis redis;

  private final String server;
  private final String prefix;
  private final Runnable writeCheck;

  RedisMarks(Jedis redis, String server, String prefix, Runnable writeCheck) {
    this.redis = redis;
    this.server = server;
    this.prefix = prefix;
    this.writeCheck = writeCheck;
  }

  @Override
  public Records readRecords(Collection<EntryKey> keys) {
    List<String> reply =
        query(READ_RECORDS, List.of(RECORDS), keys.stream().map(RedisMarks::field).toList());
    if (reply.get(0).equals(UNKNOWN)) {
      Warnings.once(
          server
              + " does not show its replication ID and its time, so a failover can repeat IDs."
              + " Allow the user +info +time, or silence this with"
              + " snowflakeid.store-failover-gap=off.");
    }
    long millis = Long.parseLong(reply.get(1)) * 1000 + Long.parseLong(reply.get(2)) / 1000;
    return new Records(reply.get(0), millis, present(keys, reply.subList(3, reply.size())));
  }

  @Override
  public void rewriteRecords(String lineage, List<Rewrite> rewrites) throws LineageChanged {
    List<String> values = new ArrayList<>();
    for (Rewrite each : rewrites) {
      values.addAll(List.of(field(each.key()), Objects.toString(each.expected(), ""), each.text()));
    }
    write(lineage, REWRITE_RECORDS, List.of(RECORDS), values);
  }

  @Override
  public Map<EntryKey, Long> read(Collection<EntryKey> keys) {
    List<String> reply =
        query(
            READ,
            keys.stream().map(key -> holder(key.space(), key.name())).toList(),
            keys.stream().map(EntryKey::name).toList());
    return marks(present(keys, reply));
  }

  @Override
  public Map<String, Long> readAll(String space) {
    if (!space.equals(SEGMENTS)) {
      return marks(pairs(query(READ_HASH, List.of(holder(space, "")), List.of())));
    }
    List<String> names = query(READ_SET, List.of(COUNTERS), List.of());
    Map<String, Long> counters = new HashMap<>();
    read(names.stream().map(name -> new EntryKey(SEGMENTS, name)).toList())
        .forEach((key, mark) -> counters.put(key.name(), mark));
    return counters;
  }

  @Override
  public List<Added> addAll(String lineage, List<Increment> increments) throws LineageChanged {
    List<String> keys = new ArrayList<>(List.of(COUNTERS));
    List<String> values = new ArrayList<>();
    for (Increment increment : increments) {
      keys.add(holder(SEGMENTS, increment.name()));
      values.addAll(List.of(increment.name(), "" + increment.amount()));
    }
    List<String> reply = write(lineage, ADD, keys, values);
    List<Added> results = new ArrayList<>();
    for (int i = 0; i < reply.size(); i++) {
      if (reply.get(i).contains("overflow")) {
        results.add(new Added(0, StoreException.exhausted(increments.get(i).name())));
      } else if (reply.get(i).contains("not an integer")) {
        results.add(new Added(0, notANumber()));
      } else {
        results.add(new Added(Long.parseLong(reply.get(i)), null));
      }
    }
    return results;
  }

  @Override
  public List<Boolean> compareAndSetAll(String lineage, List<Swap> swaps) throws LineageChanged {
    List<String> keys = new ArrayList<>(List.of(COUNTERS));
    List<String> values = new ArrayList<>();
    for (Swap swap : swaps) {
      keys.add(holder(swap.space(), swap.name()));
      values.addAll(List.of(swap.name(), "" + swap.expected(), "" + swap.mark()));
    }
    return write(lineage, SWAP, keys, values).stream().map(mark -> !mark.isEmpty()).toList();
  }

  @Override
  public Map<String, String> defineAll(Map<String, String> definitions) throws LineageChanged {
    List<String> values = new ArrayList<>();
    definitions.forEach((name, definition) -> values.addAll(List.of(name, definition)));
    return pairs(write(UNKNOWN, DEFINE, List.of(DEFINITIONS), values));
  }

  @Override
  public Map<String, String> definitions() {
    return pairs(query(READ_HASH, List.of(DEFINITIONS), List.of()));
  }

  /** The key that holds a mark, without the prefix. */
  private static String holder(String space, String name) {
    return space.equals(SEGMENTS) ? "counter:" + name : "marks:" + space;
  }

  private static String field(EntryKey record) {
    return ServerUrl.escape(record.space()) + "/" + record.name();
  }

  private static Map<EntryKey, String> present(Collection<EntryKey> keys, List<String> values) {
    Map<EntryKey, String> found = new HashMap<>();
    int index = 0;
    for (EntryKey key : keys) {
      found.put(key, values.get(index++));
    }
    found.values().removeIf(String::isEmpty);
    return found;
  }

  private static Map<String, String> pairs(List<String> reply) {
    Map<String, String> pairs = new HashMap<>();
    for (int i = 0; i < reply.size(); i += 2) {
      pairs.put(reply.get(i), reply.get(i + 1));
    }
    return pairs;
  }

  private <K> Map<K, Long> marks(Map<K, String> texts) {
    Map<K, Long> marks = new HashMap<>();
    try {
      texts.forEach((key, text) -> marks.put(key, Long.parseLong(text)));
    } catch (NumberFormatException e) {
      throw notANumber();
    }
    return marks;
  }

  private StoreException notANumber() {
    return StoreException.refused(
        server + " holds a mark under " + prefix + " that is not a number. Restore it.");
  }

  private List<String> query(String script, List<String> keys, List<String> values) {
    return run(READING + script, keys, values);
  }

  private List<String> write(String lineage, String script, List<String> keys, List<String> values)
      throws LineageChanged {
    writeCheck.run();
    List<String> arguments = new ArrayList<>(values);
    arguments.add(lineage);
    try {
      return run(WRITING + script, keys, arguments);
    } catch (JedisDataException e) {
      if (String.valueOf(e.getMessage()).startsWith("LINEAGE ")) {
        throw new LineageChanged();
      }
      throw e;
    }
  }

  private List<String> run(String script, List<String> keys, List<String> values) {
    List<String> words =
        new ArrayList<>(List.of(script + "return out", "" + (keys.size() + 1), prefix + "format"));
    keys.forEach(key -> words.add(prefix + key));
    words.addAll(values);
    try {
      // The raw reply has the same type in every Jedis, which that of eval() has not.
      List<?> reply = (List<?>) redis.sendCommand(Command.EVAL, words.toArray(String[]::new));
      return reply.stream().map(text -> new String((byte[]) text, UTF_8)).toList();
    } catch (JedisDataException e) {
      String reply = String.valueOf(e.getMessage());
      if (reply.startsWith("FORMAT ")) {
        throw StoreException.refused(
            server
                + " holds marks in format "
                + reply.substring("FORMAT ".length())
                + ", but this version reads format 1. Upgrade snowflakeid-redis.");
      }
      throw e;
    }
  }
}
