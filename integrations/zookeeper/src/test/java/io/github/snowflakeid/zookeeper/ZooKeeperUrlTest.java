package io.github.snowflakeid.zookeeper;

import static io.github.snowflakeid.testing.StoreChecks.SECRET;
import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.settings;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZooKeeperUrlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "zookeeper:s3cr3t",
        "zookeeper://user:s3cr3t",
        "zookeeper://u:s3cr3t@a,,b",
        "zookeeper://u:s3cr3t@a/x//y",
        "zookeeper://a/../s3cr3t",
        "zookeeper://a?password=s3cr3t"
      })
  void malformedUrlIsRefusedWithoutBeingQuoted(String url) {
    assertRefused(() -> new Ensemble(settings(url, "default")), "zookeeper://[USER");
  }

  @Test
  void passwordWithoutUserIsRefused() {
    assertRefused(
        () -> new Ensemble(settings("zookeeper://a", "default", "store-password", SECRET)), "both");
  }

  @Test
  void hostsMayHaveSpacesAndLackPorts() {
    Ensemble ensemble = new Ensemble(settings("ZooKeeper://u:p@a, b:2182/apps/ids/", "default"));
    assertThat(ensemble.name).isEqualTo("ZooKeeper at a:2181,b:2182");
    assertThat(ensemble.chroot).isEqualTo("/apps/ids");
  }
}
