package io.github.snowflakeid.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Machine;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Small programs that tests compile and run. */
final class Programs {
  static final Path ANNOTATIONS = Machine.jar("annotations");

  private Programs() {}

  static String source(String name) {
    return Machine.projectFile("tests/compatibility/src/test/resources/" + name).toString();
  }

  static void javac(String... arguments) {
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments);
    assertThat(status).as("%s", errors).isZero();
  }
}
