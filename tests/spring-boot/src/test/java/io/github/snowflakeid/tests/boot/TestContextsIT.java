package io.github.snowflakeid.tests.boot;

import static io.github.snowflakeid.tests.boot.Apps.nodeOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeIds;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext.HierarchyMode;
import org.springframework.test.context.TestContextManager;

/** Drives Spring's test framework by hand, to fix the order in which contexts are used. */
final class TestContextsIT {
  @Configuration(proxyBeanMethods = false)
  static class Empty {}

  @SpringBootTest(classes = Empty.class, properties = "snowflakeid.node=1")
  static final class One {}

  @SpringBootTest(classes = Empty.class, properties = "snowflakeid.node=2")
  static final class Two {}

  @Test
  void aTestSwitchesToItsOwnCachedContext() throws Exception {
    TestContextManager one = new TestContextManager(One.class);
    TestContextManager two = new TestContextManager(Two.class);
    try {
      one.prepareTestInstance(new One());
      two.prepareTestInstance(new Two());
      assertThat(nodeOf(SnowflakeIds.next())).isEqualTo(2);
      one.prepareTestInstance(new One());
      assertThat(nodeOf(SnowflakeIds.next())).isEqualTo(1);
    } finally {
      one.getTestContext().markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
      two.getTestContext().markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
    }
  }
}
