package io.github.snowflakeid.redis;

import io.github.snowflakeid.internal.remote.BoundedConnection;
import io.github.snowflakeid.internal.remote.ServerUrl;
import io.github.snowflakeid.redis.RedisUrl.Topology;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.security.cert.CertificateException;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/** Connects to the primary, and reads its errors. */
final class RedisServer implements BoundedConnection.Client<RedisMarks> {
  /** An old primary takes writes for some seconds after the sentinels have replaced it. */
  private static final long SENTINEL_RECHECK_NANOS = 1_000_000_000;

  /** The server, as the subject of a message. */
  final String name;

  private final String keyPrefix;
  private final Topology topology;
  private final ClientConfig config;
  private final PrimaryFinder finder;
  private final Durability durability;

  RedisServer(StoreSettings settings) {
    RedisUrl url = new RedisUrl(settings);
    name = url.subject();
    keyPrefix = "snowflakeid:{" + ServerUrl.escape(settings.namespace()) + "}:";
    topology = url.topology;
    int timeoutMillis = (int) settings.timeout().toMillis();
    config =
        new ClientConfig(
            url.address.user, url.address.password, url.database, url.usesTls(), timeoutMillis);
    finder = new PrimaryFinder(url, settings, keyPrefix);
    durability = new Durability(name, settings, this::replicaFound);
  }

  @Override
  public RedisMarks connect() {
    HostAndPort primary = finder.find();
    Jedis redis = new Jedis(primary, config);
    return new RedisMarks(redis, name, keyPrefix, new WriteCheck(redis, primary));
  }

  @Override
  public boolean isAlive(RedisMarks marks) {
    // If a firewall has dropped the connection in silence, half the time is left for a new one.
    marks.redis.getConnection().setSoTimeout(config.timeoutMillis() / 2 + 1);
    marks.redis.ping();
    marks.redis.getConnection().setSoTimeout(config.timeoutMillis());
    return true;
  }

  @Override
  public void close(RedisMarks marks) {
    marks.redis.close();
  }

  @Override
  public StoreException explain(Throwable failure, boolean connected) {
    // Whatever went wrong, the host that named this server may have missed a failover.
    finder.distrust();
    if (failure instanceof LinkageError) {
      return RedisStoreProvider.unfitJedis();
    }
    if (failure instanceof JedisDataException) {
      return explainReply(String.valueOf(failure.getMessage()), connected);
    }
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      root = cause;
      if (cause instanceof CertificateException) {
        return refused(
            "shows a certificate that is not trusted or is for another host. Use the name in the"
                + " certificate, and add its authority to javax.net.ssl.trustStore.");
      }
    }
    // Jedis keeps the reason for each of a host's addresses as a suppressed exception.
    root = root.getSuppressed().length > 0 ? root.getSuppressed()[0] : root;
    return StoreException.unavailable(
        name + " cannot be reached (" + root.getClass().getSimpleName() + ").");
  }

  private StoreException explainReply(String reply, boolean connected) {
    if (reply.matches("(?s)(WRONGPASS|NOAUTH).*")
        || (!connected && reply.matches("(?s).*(AUTH|password).*"))) {
      return refused(
          "refuses the user or the password. Correct snowflakeid.store-user and"
              + " snowflakeid.store-password.");
    }
    if (reply.matches("(?s)NOPERM.*|.*(user executing the script|ACL failure).*")) {
      return refused(
          "denies the user a privilege. Allow the keys snowflakeid:* and the commands in"
              + " docs/stores.md.");
    }
    if (reply.contains("READONLY")) {
      return replica();
    }
    if (topology != Topology.CLUSTER
        && reply.matches("(?s)(MOVED|ASK|CLUSTERDOWN) .*|.*cluster mode.*")) {
      return refused("is a node of a Redis Cluster. Write snowflakeid.store as redis-cluster://.");
    }
    if (reply.contains("cluster support disabled")) {
      return refused("is no cluster. Write snowflakeid.store as redis://, with one host.");
    }
    if (reply.contains("DB index")) {
      return refused("has no database of that number. Correct the end of snowflakeid.store.");
    }
    // An error about logging in may quote the password.
    String said =
        connected ? reply.lines().findFirst().orElse("") : reply.replaceFirst("(?s)[^A-Z].*", "");
    return reply.matches("(?s)(DENIED|WRONGTYPE|ERR unknown command).*|.*not an integer.*")
        ? refused("refuses the call (" + said + "). Check it against docs/stores.md.")
        : StoreException.unavailable(name + " cannot serve now (" + said + ").");
  }

  private StoreException replica() {
    return topology == Topology.SINGLE
        ? refused(
            "is a read-only replica, or a replica that drops its own writes. Point"
                + " snowflakeid.store at the primary.")
        : replaced();
  }

  /** This failure does not pass through {@link #explain}. */
  private StoreException replicaFound() {
    finder.distrust();
    return replica();
  }

  private StoreException replaced() {
    return StoreException.unavailable(name + " is changing its primary.");
  }

  private StoreException refused(String predicate) {
    return StoreException.refused(name + " " + predicate);
  }

  /** Runs before each write of one connection. A server may come back with other settings. */
  private final class WriteCheck implements Runnable {
    private final Jedis redis;
    private final HostAndPort primary;
    private boolean durable;
    private long confirmedAtNanos = System.nanoTime();

    WriteCheck(Jedis redis, HostAndPort primary) {
      this.redis = redis;
      this.primary = primary;
    }

    @Override
    public void run() {
      if (!durable) {
        durability.check(redis);
        durable = true;
      }
      if (System.nanoTime() - confirmedAtNanos > SENTINEL_RECHECK_NANOS) {
        if (finder.isReplaced(primary)) {
          throw replaced();
        }
        confirmedAtNanos = System.nanoTime();
      }
    }
  }
}
