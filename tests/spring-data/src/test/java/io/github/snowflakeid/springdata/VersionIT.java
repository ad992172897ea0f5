package io.github.snowflakeid.springdata;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.boot.data.SpringDataAutoConfiguration;
import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.repository.Repository;

class VersionIT {
  static final class Start {
    public static void main(String[] arguments) {
      new AnnotationConfigApplicationContext(SpringDataAutoConfiguration.class).close();
    }
  }

  @Test
  void thisRunHasTheVersionThatItIsMeantFor() {
    assertThat(Repository.class.getPackage().getImplementationVersion())
        .startsWith(System.getProperty("data.version"));
  }

  @Test
  void olderVersionIsRefusedWithTheOneNeeded(@TempDir Path folder) {
    Path old = Path.of("target/too-old/spring-data-commons-3.4.5.jar").toAbsolutePath();
    String classPath = old + File.pathSeparator + System.getProperty("java.class.path");
    Child start = Jvm.in(folder).options("-cp", classPath).run(Start.class.getName());
    assertThat(start.err()).contains("Spring Data 3.4.5: it is too old. Use Spring Data 3.5 or 4");
  }
}
