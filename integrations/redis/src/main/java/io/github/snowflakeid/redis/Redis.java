package io.github.snowflakeid.redis;

import io.github.snowflakeid.internal.remote.BoundedConnection;
import io.github.snowflakeid.internal.remote.ServerUrl;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLParameters;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisDataException;

/** Connects to one server, and reads its errors. */
final class Redis implements BoundedConnection.Client<Jedis> {
  private static final String FORM = "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]";

  /** The server, as the subject of a message. */
  final String name;

  private final HostAndPort host;
  private final JedisClientConfig config;
  private final int timeout;

  @SuppressWarnings("deprecation") // SslOptions would ignore the JVM's key store.
  Redis(StoreSettings settings) {
    ServerUrl address = new ServerUrl(settings, 6379, FORM);
    if (address.hosts.size() > 1 || !address.path.matches("(/\\d{1,9})?")) {
      throw ServerUrl.malformed(FORM);
    }
    ServerUrl.Host only = address.hosts.get(0);
    name = "Redis at " + only;
    host = new HostAndPort(only.name().replaceAll("[\\[\\]]", ""), only.port());
    timeout = (int) settings.timeout().toMillis();
    SSLParameters tls = new SSLParameters();
    tls.setEndpointIdentificationAlgorithm("HTTPS");
    config =
        DefaultJedisClientConfig.builder()
            .timeoutMillis(timeout)
            .user(address.user)
            // Without a password Jedis would ignore the user, who may need none.
            .password(address.user != null && address.password == null ? "" : address.password)
            .database(address.path.isEmpty() ? 0 : Integer.parseInt(address.path.substring(1)))
            .ssl(address.scheme.equals("rediss"))
            .sslParameters(tls)
            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
            .build();
  }

  static StoreException replica(String server) {
    return StoreException.refused(
        server
            + " is a read-only replica, or a replica that drops its own writes. Point snowflakeid.store at the primary.");
  }

  @Override
  public Jedis connect() {
    return new Jedis(host, config);
  }

  @Override
  public boolean isAlive(Jedis redis) {
    // If a firewall has dropped the connection in silence, half the time is left for a new one.
    redis.getConnection().setSoTimeout(timeout / 2 + 1);
    redis.ping();
    redis.getConnection().setSoTimeout(timeout);
    return true;
  }

  @Override
  public void close(Jedis redis) {
    redis.close();
  }

  @Override
  public StoreException explain(Throwable failure, boolean connected) {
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
      return replica(name);
    }
    if (reply.matches("(?s)(MOVED|ASK|CLUSTERDOWN) .*|.*cluster mode.*")) {
      return refused("is a node of a Redis Cluster. Use a server that is not in a cluster.");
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

  private StoreException refused(String predicate) {
    return StoreException.refused(name + " " + predicate);
  }
}
