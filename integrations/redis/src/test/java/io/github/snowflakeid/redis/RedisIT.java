package io.github.snowflakeid.redis;

import static io.github.snowflakeid.store.Store.SEGMENTS;
import static io.github.snowflakeid.testing.StoreChecks.SECRET;
import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.eventually;
import static io.github.snowflakeid.testing.StoreChecks.hasThread;
import static io.github.snowflakeid.testing.StoreChecks.settings;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.FleetContract;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import io.github.snowflakeid.rigs.Server;
import io.github.snowflakeid.rigs.Servers;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreProvider;
import io.github.snowflakeid.testing.Logs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class RedisIT extends FleetContract {

  @BeforeAll
  static void start() {
    server = Servers.redis();
  }

  @Override
  protected StoreProvider provider() {
    return new RedisStoreProvider();
  }

  @Override
  protected String jars() {
    return "snowflakeid-redis|(jedis|slf4j-api|commons-pool2|json|gson|redis-authx-core)-\\d.*";
  }

  @Test
  void formatOneIsReadAndWritten() {
    String prefix = "snowflakeid:{a%20b" + namespace + "}:";
    try (Jedis redis = admin()) {
      redis.set(prefix + "format", "1");
      redis.hset(prefix + "marks:" + LAYOUT, "7", "1700000000000");
      redis.set(prefix + "counter:订单", "500");
      redis.sadd(prefix + "counters", "订单");
      redis.hset(prefix + "definitions", "订单", "segment");
      Store store = open("a b" + namespace);
      assertThat(store.readAll(LAYOUT)).isEqualTo(Map.of("7", 1_700_000_000_000L));
      assertThat(store.readAll(SEGMENTS)).isEqualTo(Map.of("订单", 500L));
      assertThat(store.definitions()).isEqualTo(Map.of("订单", "segment"));
      redis.configResetStat();
      store.add("订单", 5);
      assertThat(redis.get(prefix + "counter:订单")).isEqualTo("505");
      assertThat(redis.info("commandstats")).contains("cmdstat_incrby:calls=1,");
    }
  }

  @Test
  void newerFormatIsRefusedAndKept() {
    Store store = open(namespace);
    store.add("n", 5);
    try (Jedis redis = admin()) {
      String prefix = "snowflakeid:{" + namespace + "}:";
      assertThat(redis.get(prefix + "format")).isEqualTo("1");
      redis.set(prefix + "format", "2");
      assertRefused(() -> store.add("n", 5), "format 2", "Upgrade");
      assertRefused(() -> store.readAll(LAYOUT), "format 2");
      assertThat(redis.get(prefix + "counter:n")).isEqualTo("5");
    }
  }

  @Test
  void readsCreateNothing() {
    Store store = open(namespace);
    store.read(SEGMENTS, "n");
    store.readAll(SEGMENTS);
    store.readAll(LAYOUT);
    store.definitions();
    assertNothingStored();
  }

  @Test
  void databaseNumberIsUsed() {
    assertThat(add(server.url() + "/3")).isOne();
    assertThat(add(server.url() + "/3/")).isEqualTo(2);
    assertNothingStored();
    assertRefused(() -> add(server.url() + "/99"), "no database");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "appendfsync everysec",
        "no-appendfsync-on-rewrite yes",
        "maxmemory-policy allkeys-lru",
        "appendonly no"
      })
  void settingThatCanLoseAWriteIsRefusedUnlessAccepted(String setting) {
    String[] pair = setting.split(" ", 2);
    try (Server unsafe = Servers.redis("--" + pair[0], pair[1]);
        Jedis redis = new Jedis("127.0.0.1", unsafe.port())) {
      assertRefused(
          () -> add(unsafe.url()), pair[0] + " is " + pair[1], "store-accept-data-loss=true");
      assertThat(redis.dbSize()).isZero();
      try (IdGenerator ids =
          builder(unsafe.url()).set("store-accept-data-loss", " TRUE ").build()) {
        assertThat(ids.next()).isPositive();
      }
    }
  }

  @Test
  void blockedConfigWarnsOnce() {
    try (Server managed = Servers.redis("--rename-command", "CONFIG", "");
        Logs logs = new Logs()) {
      assertThat(List.of(add(managed.url()), add(managed.url()))).containsExactly(1L, 2L);
      eventually("warnings are out", () -> !hasThread("snowflakeid-warning"));
      assertThat(logs.containing("does not show its settings")).hasSize(1);
    }
  }

  @Test
  void passwordComesFromTheUrlOrTheSetting() {
    try (Server locked = Servers.redis("--requirepass", SECRET + "@/:+%")) {
      String host = "@127.0.0.1:" + locked.port();
      assertThat(add("redis://:" + SECRET + "%40%2F%3A%2B%25" + host)).isOne();
      assertThat(add("REDIS://" + SECRET + "@/%3A+%25" + host)).isEqualTo(2);
      assertThat(add(locked.url(), "store-password", SECRET + "@/:+%")).isEqualTo(3);
      assertRefused(() -> add(locked.url()), "password");
      assertRefused(() -> add("redis://:" + SECRET + host), "password");
    }
    assertRefused(() -> add(server.url(), "store-password", SECRET), "password");
  }

  @Test
  void aclUserNeedsOnlyTheDocumentedCommands() {
    try (Jedis redis = admin()) {
      String rules =
          "on >"
              + SECRET
              + " ~snowflakeid:* +eval +get +hget +hgetall +smembers +ping +select +config|get";
      redis.aclSetUser("ids", rules.split(" ", -1));
      String url = "redis://ids:" + SECRET + "@127.0.0.1:" + server.port();
      assertRefused(() -> add(url), "privilege");
      assertNothingStored();
      redis.aclSetUser("ids", "+set", "+incrby", "+sadd", "+hset", "+hsetnx");
      assertThat(add(url)).isOne();
      try (IdGenerator ids = builder(url).name("other").build()) {
        assertThat(ids.next()).isPositive();
      }
      assertRefused(() -> add(url, "store-password", SECRET + "x"), "password");
    }
  }

  @Test
  void replicaIsRefused() {
    try (Server replica =
            Servers.redis(
                "--replicaof", "127.0.0.1", "" + server.port(), "--repl-diskless-sync-delay", "0");
        Jedis redis = new Jedis("127.0.0.1", replica.port())) {
      eventually(
          "it has loaded", () -> redis.info("replication").contains("master_link_status:up"));
      assertRefused(
          () -> add(replica.url(), "store-accept-data-loss", "true"), "read-only replica");
      redis.configSet("replica-read-only", "no");
      assertRefused(() -> add(replica.url()), "replica");
    }
  }

  @Test
  void tlsChecksTheAuthorityAndTheHostName() {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    run(
        Machine.program("openssl", "OPENSSL_HOME").toString(),
        "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 2 -subj /CN=ids -addext subjectAltName=IP:127.0.0.1");
    run(keytool, "-importcert -noprompt -file cert.pem -keystore trust.p12 -storepass changeit");
    int port = Machine.freePort();
    try (Server tls =
        Servers.redis(
            "--tls-port",
            "" + port,
            "--tls-auth-clients",
            "no",
            "--tls-cert-file",
            folder.resolve("cert.pem").toString(),
            "--tls-key-file",
            folder.resolve("key.pem").toString())) {
      assertRefused(() -> add("rediss://127.0.0.1:" + port), "certificate");
      assertThat(trusting("rediss://localhost:" + port).err()).contains("is for another host");
      assertThat(trusting("rediss://127.0.0.1:" + port).succeeded().lines()).containsExactly("1");
      assertThat(add(tls.url())).isEqualTo(2);
    }
  }

  /** The trust store is the JVM's, so a JVM of its own draws the number. */
  static final class OneNumber {
    public static void main(String[] url) {
      try (Store store = new RedisStoreProvider().open(settings(url[0], url[1]))) {
        System.out.println(store.add("n", 1));
      }
    }
  }

  private Child trusting(String url) {
    return Jvm.in(folder)
        .testClassPath()
        .options(
            "-Djavax.net.ssl.trustStore=trust.p12", "-Djavax.net.ssl.trustStorePassword=changeit")
        .run(OneNumber.class.getName(), url, namespace);
  }

  private void run(String program, String arguments) {
    Child.start(
            folder,
            Map.of(),
            Stream.concat(Stream.of(program), Stream.of(arguments.split(" ", -1))).toList())
        .succeeded();
  }

  private void assertNothingStored() {
    try (Jedis redis = admin()) {
      assertThat(redis.keys("*" + namespace + "*")).isEmpty();
    }
  }

  private long add(String url, String... options) {
    try (Store store = provider().open(settings(url, namespace, options))) {
      return store.add("n", 1);
    }
  }

  private static Jedis admin() {
    return new Jedis("127.0.0.1", server.port(), 60_000);
  }
}
