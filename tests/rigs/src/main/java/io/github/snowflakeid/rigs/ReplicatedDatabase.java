package io.github.snowflakeid.rigs;

import static io.github.snowflakeid.testing.StoreChecks.eventually;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Function;

/**
 * A primary and an asynchronous standby, for one failover that loses writes: {@link #cutOff}, write
 * for a while, then {@link #failOver}. The database's driver must be on the class path.
 */
public final class ReplicatedDatabase implements AutoCloseable {
  private final Server primary;
  private final Server standby;
  private final String url;
  private final Runnable stopReplication;
  private final Runnable promote;

  private ReplicatedDatabase(
      Server primary, Server standby, String url, Runnable stopReplication, Runnable promote) {
    this.primary = primary;
    this.standby = standby;
    this.url = url;
    this.stopReplication = stopReplication;
    this.promote = promote;
  }

  public static ReplicatedDatabase postgres() {
    Server primary = Servers.postgres();
    Server standby = Servers.postgresStandby(primary);
    return new ReplicatedDatabase(
        primary,
        standby,
        both(primary, standby),
        standby::kill,
        () -> {
          standby.start();
          execute(standby, "SELECT pg_promote()");
        });
  }

  public static ReplicatedDatabase mysql() {
    return ofMySql(
        Servers::mysql,
        "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_USER = 'root', SOURCE_PORT = ");
  }

  public static ReplicatedDatabase mariadb() {
    return ofMySql(
        Servers::mariadb,
        "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_USER = 'root', MASTER_PORT = ");
  }

  /** A value for {@code snowflakeid.store} that lists both servers. */
  public String url() {
    return url;
  }

  public Server primary() {
    return primary;
  }

  public Server standby() {
    return standby;
  }

  /** Lets the standby catch up, and then has it miss all further writes. */
  public void cutOff() {
    execute(primary, "CREATE TABLE caught_up (unused INT)");
    eventually(
        "the standby has caught up", () -> failure(standby, "SELECT * FROM caught_up").isEmpty());
    stopReplication.run();
  }

  /** Kills the primary, and waits until the standby takes writes. */
  public void failOver() {
    failOver(() -> {});
  }

  /** As {@link #failOver()}, with work to do while no server takes writes. */
  public void failOver(Runnable meanwhile) {
    primary.kill();
    meanwhile.run();
    promote.run();
  }

  @Override
  public void close() {
    try (primary) {
      standby.close();
    }
  }

  private static ReplicatedDatabase ofMySql(Function<String[], Server> start, String follow) {
    Server primary = start.apply(new String[] {"--server-id=1", "--log-bin=binlog"});
    Server standby =
        start.apply(new String[] {"--server-id=2", "--relay-log=relay", "--read-only"});
    execute(standby, follow + primary.port(), "START REPLICA");
    return new ReplicatedDatabase(
        primary,
        standby,
        both(primary, standby).replace("jdbc:mariadb:", "jdbc:mariadb:sequential:"),
        () -> execute(standby, "STOP REPLICA"),
        () -> execute(standby, "RESET REPLICA ALL", "SET GLOBAL read_only = OFF"));
  }

  private static String both(Server primary, Server standby) {
    String port = ":" + primary.port();
    return primary.url().replace(port, port + ",127.0.0.1:" + standby.port());
  }

  private static void execute(Server server, String... statements) {
    Optional<SQLException> failure = failure(server, statements);
    if (failure.isPresent()) {
      throw new AssertionError(server.log(), failure.orElseThrow());
    }
  }

  private static Optional<SQLException> failure(Server server, String... statements) {
    try (Connection connection = DriverManager.getConnection(server.url());
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(e);
    }
  }
}
