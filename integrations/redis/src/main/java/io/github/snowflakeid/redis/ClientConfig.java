package io.github.snowflakeid.redis;

import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.JedisClientConfig;

/**
 * How Jedis opens a connection. An application may bring any Jedis from 4 on: each calls only the
 * methods that it knows, while its builder lacks those of later versions.
 */
@SuppressWarnings("deprecation") // SslOptions would ignore the JVM's key store.
record ClientConfig(
    @Nullable String user, @Nullable String password, int database, boolean tls, int timeoutMillis)
    implements JedisClientConfig {

  @Override
  public int getConnectionTimeoutMillis() {
    return timeoutMillis;
  }

  @Override
  public int getSocketTimeoutMillis() {
    return timeoutMillis;
  }

  @Override
  public @Nullable String getUser() {
    return user;
  }

  /** Without a password Jedis would ignore the user, who may need none. */
  @Override
  public @Nullable String getPassword() {
    return user != null && password == null ? "" : password;
  }

  @Override
  public int getDatabase() {
    return database;
  }

  @Override
  public boolean isSsl() {
    return tls;
  }

  @Override
  public SSLParameters getSslParameters() {
    SSLParameters parameters = new SSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    return parameters;
  }

  @Override
  public ClientSetInfoConfig getClientSetInfoConfig() {
    return ClientSetInfoConfig.DISABLED;
  }

  @Override
  public boolean isAutoNegotiateProtocol() {
    return false;
  }

  /** A record would show its password. */
  @Override
  public String toString() {
    return "ClientConfig";
  }
}
