package io.github.snowflakeid.hibernate;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.hibernate.Version;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;

/** Runs on a Hibernate that is too old, and on one that is too new. */
final class UnsupportedVersionIT {
  @Test
  void theRefusalNamesTheVersionsNeededAndFound() {
    assertThatThrownBy(Configuration::new)
        .rootCause()
        .hasMessageContaining(
            "needs Hibernate 6.6 or 7, but this is " + Version.getVersionString());
  }
}
