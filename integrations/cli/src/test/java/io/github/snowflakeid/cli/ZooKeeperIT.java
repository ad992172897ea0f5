package io.github.snowflakeid.cli;

import java.nio.file.Path;
import java.util.Map;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZooKeeperIT {
  @Test
  void everyCommandWorks(@TempDir Path folder) throws Exception {
    Map<String, Object> loopback = Map.of("clientPortAddress", "127.0.0.1");
    InstanceSpec spec = new InstanceSpec(null, -1, -1, -1, true, -1, -1, -1, loopback, "127.0.0.1");
    try (TestingServer server = new TestingServer(spec, true)) {
      new Operator(folder, "zookeeper://" + server.getConnectString(), "")
          .assertThatEveryCommandWorks();
    }
  }
}
