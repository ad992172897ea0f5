package io.github.snowflakeid.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A JVM attaches once, so one test walks through it. {@link WeavingIT} runs it without the flag.
 */
class AttachmentCases {
  record Key(UUID value) {}

  static class Loaded {
    @SnowflakeId long id;
    @SnowflakeId Key key;
  }

  static class Heir extends Loaded {}

  static class Later {
    @SnowflakeId long id;
  }

  record Row(@SnowflakeId(deferred = true) long id) {}

  record Narrow(@SnowflakeId int id) {}

  enum Kind {
    PLAIN;

    static {
      System.setProperty("kind.initialized", "true");
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Tag {
    Kind value();
  }

  static class Bystander {
    @Tag(Kind.PLAIN)
    int count;
  }

  @Test
  void loadedAndLaterClassesAreWovenOnce(@TempDir Path folder) throws Exception {
    Loaded existing = new Loaded();
    assertThat(new Narrow(0).id()).isZero();
    SnowflakeIds.verify(Row.class);
    assertThatThrownBy(() -> SnowflakeIds.verify(Row.class, Heir.class))
        .hasMessageContainingAll("$Loaded.id", "add -javaagent:", "deferred = true");
    Class<?> incomplete = classWithAFieldOfAMissingType(folder);

    assertThat(new Bystander().count).isZero();

    SnowflakeIdAgent.attach();
    SnowflakeIdAgent.attach();

    assertThat(Boolean.getBoolean("kind.initialized")).as("the agent ran our code").isFalse();
    SnowflakeIds.verify(Heir.class, Later.class, Row.class);
    Counting ids = new Counting();
    assertThat(existing.id).isZero();
    assertThat(new Heir().id).isEqualTo(ids.first());
    assertThat(new Later().id).isEqualTo(ids.first() + 1);
    assertThat(((LongSupplier) incomplete.getConstructor().newInstance()).getAsLong())
        .isEqualTo(ids.first() + 2);
    assertThat(ids.drawn()).isEqualTo(3);
    assertThat(new Loaded().key.value().version()).isEqualTo(7);
    assertThatThrownBy(() -> new Narrow(0)).hasMessageContaining("Narrow.id has the type int");
  }

  private static Class<?> classWithAFieldOfAMissingType(Path folder) throws Exception {
    Path classes =
        Sources.compile(
            folder,
            17,
            """
            class Missing {}
            public class Source implements java.util.function.LongSupplier {
              @SnowflakeId long id;
              Missing missing;
              public long getAsLong() { return id; }
            }
            """);
    Files.delete(classes.resolve("Missing.class"));
    return new URLClassLoader(new URL[] {classes.toUri().toURL()}).loadClass("Source");
  }
}
