package io.github.snowflakeid.examples.fleet;

import io.github.snowflakeid.Layout;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.h2.tools.Server;

/** Runs three replicas on the store whose URL is the argument, or else on an embedded H2. */
public final class Fleet {
  private static final int REPLICAS = 3;

  private Fleet() {}

  @SuppressWarnings("try") // The open connection keeps the database in memory.
  public static void main(String[] arguments) throws Exception {
    if (arguments.length > 0) {
      System.exit(run(Map.of("SNOWFLAKEID_STORE", arguments[0])) ? 0 : 1);
    }
    System.setProperty("h2.bindAddress", "127.0.0.1");
    String password = UUID.randomUUID().toString();
    try (Connection database =
        DriverManager.getConnection("jdbc:h2:mem:fleet", "fleet", password)) {
      Server server = Server.createTcpServer("-tcpPort", "0").start();
      Map<String, String> store =
          Map.of(
              "SNOWFLAKEID_STORE",
              "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:fleet",
              "SNOWFLAKEID_STORE_USER",
              "fleet",
              "SNOWFLAKEID_STORE_PASSWORD",
              password);
      System.exit(run(store) ? 0 : 1);
    }
  }

  private static boolean run(Map<String, String> store) throws IOException, InterruptedException {
    List<Process> replicas = new ArrayList<>();
    List<Path> outputs = new ArrayList<>();
    for (int i = 0; i < REPLICAS; i++) {
      Path output = Files.createTempFile("replica", ".txt");
      output.toFile().deleteOnExit();
      outputs.add(output);
      replicas.add(start(store, output));
    }
    Set<Long> ids = new HashSet<>();
    Set<Long> invoices = new HashSet<>();
    for (int i = 0; i < REPLICAS; i++) {
      if (replicas.get(i).waitFor() != 0) {
        replicas.forEach(Process::destroy);
        return false;
      }
      List<String[]> orders =
          Files.readAllLines(outputs.get(i)).stream().map(line -> line.split(" ", 2)).toList();
      for (String[] order : orders) {
        ids.add(Long.valueOf(order[0]));
        invoices.add(Long.valueOf(order[1]));
      }
      String[] first = orders.get(0);
      long node = Layout.of("twitter").decode(Long.parseLong(first[0])).node();
      System.out.printf(
          "replica %d: node %d, first ID %s, first invoice %s%n", i + 1, node, first[0], first[1]);
    }
    int orders = REPLICAS * Replica.ORDERS;
    System.out.printf(
        "%d orders, %d distinct IDs, %d distinct invoice numbers%n",
        orders, ids.size(), invoices.size());
    return ids.size() == orders && invoices.size() == orders;
  }

  private static Process start(Map<String, String> store, Path output) throws IOException {
    ProcessBuilder replica =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            "-Dsnowflakeid.namespace=fleet-example",
            "-Dsnowflakeid.generator.invoices.strategy=segment",
            Replica.class.getName());
    replica.environment().putAll(store);
    return replica.redirectOutput(output.toFile()).redirectError(Redirect.INHERIT).start();
  }
}
