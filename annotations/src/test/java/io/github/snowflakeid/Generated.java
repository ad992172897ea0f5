package io.github.snowflakeid;

import java.util.UUID;

/** Generators on the real clock that no other test's marks affect. */
final class Generated {
  private Generated() {}

  static IdGenerator onNode(String layout, long node) {
    return IdGenerator.builder()
        .store("memory")
        .namespace(UUID.randomUUID().toString())
        .layout(layout)
        .node(node)
        .build();
  }
}
