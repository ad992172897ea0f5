package io.github.snowflakeid.redis;

import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.settings;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.store.StoreSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisUrlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis:s3cr3t",
        "redis://",
        "redis://user:s3cr3t",
        "redis://:s3cr3t@",
        "redis://:s3cr3t%zz@127.0.0.1",
        "redis://127.0.0.1:70000",
        "redis://127.0.0.1/s3cr3t",
        "redis://127.0.0.1?password=s3cr3t",
        "redis://127.0.0.1?password=a@s3cr3t",
        "redis://127.0.0.1,127.0.0.1"
      })
  void malformedUrlIsRefusedWithoutBeingQuoted(String url) {
    assertRefused(() -> new RedisStoreProvider().open(settings(url, "default")), "redis://[[USER]");
  }

  @Test
  void riskIsAcceptedOnlyByTrue() {
    StoreSettings settings =
        settings("redis://127.0.0.1", "default", "store-accept-data-loss", "yes");
    assertRefused(() -> new RedisStoreProvider().open(settings), "true or false");
  }

  @Test
  void portDefaultsAndIpv6IsBracketed() {
    assertThat(new Redis(settings("redis://[::1]", "default")).name)
        .isEqualTo("Redis at [::1]:6379");
  }
}
