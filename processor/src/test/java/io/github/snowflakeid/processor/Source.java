package io.github.snowflakeid.processor;

import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.JavaFileObject;

/** A fixture's file, named after its first class and given the usual imports on its first line. */
record Source(String name, String text) {
  private static final Pattern PACKAGE = Pattern.compile("^package ([\\w.]+);");
  private static final Pattern CLASS = Pattern.compile("(?:class|record|enum|interface) ([\\w$]+)");
  private static final String IMPORTS = "import io.github.snowflakeid.*; import java.util.*; ";

  static Source of(String code) {
    if (code.startsWith("module ")) {
      return new Source("module-info", code);
    }
    String name = CLASS.matcher(code).results().findFirst().orElseThrow().group(1);
    Matcher pack = PACKAGE.matcher(code);
    return pack.find()
        ? new Source(
            pack.group(1) + "." + name, pack.group() + IMPORTS + code.substring(pack.end()))
        : new Source(name, IMPORTS + code);
  }

  JavaFileObject inMemory() {
    return JavaFileObjects.forSourceString(name, text);
  }

  Path writeUnder(Path root) {
    Path file = root.resolve(name.replace('.', '/') + ".java");
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
