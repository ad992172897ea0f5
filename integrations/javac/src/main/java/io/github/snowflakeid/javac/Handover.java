package io.github.snowflakeid.javac;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;

/**
 * Carries the folders of class output from the processor, which alone can ask for them, to the
 * plugin, which alone sees classes being written.
 *
 * <p>Gradle gives the two different class loaders, so they share no static field. They do share the
 * compiling thread, and meet in a system property that is named after it and that exists only
 * during annotation processing. Each line has a module's name, a space and a URI.
 */
final class Handover {
  /** Stands for the module's name where a compilation has one folder for all. */
  static final String ANY_MODULE = "*";

  /** Stands for the folder where javac has no {@code -d}. */
  static final URI BESIDE_SOURCES = URI.create("beside:sources");

  private Handover() {}

  static void open() {
    System.setProperty(property(), "");
  }

  /** Whether the plugin runs in this compilation. */
  static boolean isOpen() {
    return System.getProperty(property()) != null;
  }

  static void add(String module, URI folder) {
    System.setProperty(property(), System.getProperty(property()) + module + " " + folder + "\n");
  }

  /** Returns the folders by module: none if the processor did not run. */
  static Map<String, URI> close() {
    Map<String, URI> folders = new HashMap<>();
    String lines = System.clearProperty(property());
    if (lines != null) {
      lines
          .lines()
          .map(line -> line.split(" ", 2))
          .forEach(parts -> folders.put(parts[0], URI.create(parts[1])));
    }
    return folders;
  }

  private static String property() {
    return Handover.class.getName() + "." + Thread.currentThread().getId();
  }
}
