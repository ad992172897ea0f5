package io.github.snowflakeid.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import jakarta.annotation.PostConstruct;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TomcatIT {
  private final HttpClient client = HttpClient.newHttpClient();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void twoApplicationsOnOneNodeShareNoTickAndAnUndeployedOneIsCollected(int jdk)
      throws IOException {
    Path lib = Files.createDirectories(folder.resolve("app/WEB-INF/lib"));
    Files.copy(Programs.ANNOTATIONS, lib.resolve("snowflakeid-annotations.jar"));
    copy(OrderServlet.class, "app/WEB-INF/classes");
    copy(OrderServlet.Order.class, "app/WEB-INF/classes");
    copy(Container.class, "container");
    Jvm jvm =
        Jvm.in(folder)
            .jdk(jdk)
            .agent()
            .setting("node", 1)
            .classPath(
                folder.resolve("container"),
                Machine.locationOf(Tomcat.class),
                Machine.locationOf(PostConstruct.class));
    try (Child tomcat = jvm.start(Container.class.getName())) {
      String base =
          "http://127.0.0.1:" + tomcat.until(child -> !child.lines().isEmpty()).lines().get(0);
      List<String> ofA = new ArrayList<>();
      List<String> ofB = new ArrayList<>();
      for (int round = 0; round < 5; round++) {
        CompletableFuture<List<String>> a = get(base + "/a/");
        ofB.addAll(get(base + "/b/").join());
        ofA.addAll(a.join());
      }
      tomcat.send("undeploy");
      assertThat(tomcat.until(child -> child.lines().size() > 1).lines()).endsWith("collected");
      ofB.addAll(get(base + "/b/").join());
      assertThat(ofA).hasSizeGreaterThan(100).doesNotContainAnyElementsOf(ofB);
      assertThat(ofB).hasSizeGreaterThan(100);
    }
  }

  private CompletableFuture<List<String>> get(String url) {
    return client
        .sendAsync(
            HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(
            response -> {
              assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
              return response.body().lines().toList();
            });
  }

  private void copy(Class<?> type, String root) throws IOException {
    String name = type.getName().replace('.', '/') + ".class";
    Path file = folder.resolve(root).resolve(name);
    Files.createDirectories(file.getParent());
    try (InputStream bytes = type.getResourceAsStream("/" + name)) {
      Files.copy(bytes, file);
    }
  }
}
