package io.github.snowflakeid.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import io.github.snowflakeid.rigs.Server;
import io.github.snowflakeid.rigs.Servers;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The fat jar, as it is deployed. */
final class OrderServiceIT {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir Path folder;

  @Test
  void underTheAgentItStoresAnOrderWithOneInsertATableAndShowsIdsAsStrings() throws Exception {
    Files.writeString(
        folder.resolve("application.properties"), "snowflakeid.node=42\nspring.jpa.show-sql=true");
    try (Service service = start(Jvm.in(folder).agent())) {
      JsonNode order = service.place().join();
      assertThat(service.child.lines().stream().filter(line -> line.startsWith("Hibernate: ")))
          .isNotEmpty()
          .allMatch(line -> line.startsWith("Hibernate: insert"));
      assertThat(order.findValues("id"))
          .hasSize(3)
          .doesNotHaveDuplicates()
          .allMatch(id -> id.isString() && node(id) == 42);
      assertThat(service.get("/orders/" + order.get("id").asString())).isEqualTo(order);
      assertThat(service.gauge("node")).isEqualTo(42);
      assertThat(service.gauge("reservations")).isPositive();
      assertThat(service.gauge("store.failing")).isZero();
    }
  }

  @Test
  void withoutTheAgentItRefusesToStart() {
    Child child = Jvm.in(folder).run(command(0));
    assertThat(child.exitCode()).isNotZero();
    assertThat(child.out()).contains("SnowflakeIdException", "-javaagent");
  }

  @Test
  void aMisspeltSettingInApplicationPropertiesStopsTheStart() throws Exception {
    Files.writeString(folder.resolve("application.properties"), "snowflakeid.nod=42");
    Child child = Jvm.in(folder).agent().run(command(0));
    assertThat(child.exitCode()).isNotZero();
    assertThat(child.out()).contains("snowflakeid.nod", "is not a setting");
  }

  /** The second replica has no agent, so its IDs are filled at insert. */
  @Test
  void twoReplicasSharePostgresAsTheirStore() throws Exception {
    try (Server postgres = Servers.postgres()) {
      String profile = "--spring.profiles.active=postgres";
      String url = "--spring.datasource.url=" + postgres.url();
      try (Service first = start(Jvm.in(folder).agent(), profile, url);
          Service second = start(Jvm.in(folder), profile, url, "--orders.verify=false");
          Connection connection = DriverManager.getConnection(postgres.url())) {
        List<CompletableFuture<JsonNode>> placed = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
          placed.addAll(List.of(first.place(), second.place()));
        }
        assertThat(placed.stream().flatMap(order -> order.join().findValues("id").stream()))
            .hasSize(300)
            .doesNotHaveDuplicates();
        JsonNode order = placed.get(0).join();
        assertThat(second.get("/orders/" + order.get("id").asString())).isEqualTo(order);
        ResultSet tables =
            connection.getMetaData().getTables(null, null, "snowflakeid%", new String[] {"TABLE"});
        assertThat(tables.next()).as("the store's table").isTrue();
        assertThat(folder.resolve("state")).as("the default store").doesNotExist();
      }
    }
  }

  private static long node(JsonNode id) {
    return Long.parseLong(id.asString()) >> 12 & 1023;
  }

  private static String[] command(int port, String... more) {
    Path jar =
        Machine.projectFile("examples/spring-boot/target/snowflakeid-example-spring-boot.jar");
    return Stream.concat(
            Stream.of(
                "-jar", jar.toString(), "--server.address=127.0.0.1", "--server.port=" + port),
            Stream.of(more))
        .toArray(String[]::new);
  }

  private static Service start(Jvm jvm, String... arguments) {
    int port = Machine.freePort();
    Child child = jvm.start(command(port, arguments));
    return new Service(child.until(c -> c.out().contains("Started OrderService")), port);
  }

  private record Service(Child child, int port) implements AutoCloseable {
    CompletableFuture<JsonNode> place() {
      String json = "{\"customer\": \"Ada\", \"products\": [\"tea\", \"milk\"]}";
      return send(
          request("/orders")
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    JsonNode get(String path) {
      return send(request(path)).join();
    }

    double gauge(String name) {
      return get("/actuator/metrics/snowflakeid." + name).at("/measurements/0/value").asDouble();
    }

    private HttpRequest.Builder request(String path) {
      return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    private CompletableFuture<JsonNode> send(HttpRequest.Builder request) {
      return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
          .thenApply(
              response -> {
                assertThat(response.statusCode()).as(child::toString).isBetween(200, 201);
                return JsonMapper.shared().readTree(response.body());
              });
    }

    @Override
    public void close() {
      child.close();
    }
  }
}
