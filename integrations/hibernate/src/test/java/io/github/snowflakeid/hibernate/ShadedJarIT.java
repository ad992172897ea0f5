package io.github.snowflakeid.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Manifest;
import org.hibernate.Version;
import org.junit.jupiter.api.Test;

/** In an application's shaded jar, Hibernate reports the application's version as its own. */
final class ShadedJarIT {
  @Entity(name = "Shaded")
  static class Shaded {
    @Id
    @SnowflakeId(deferred = true)
    Long id;
  }

  public static final class Application implements Runnable {
    @Override
    public void run() {
      assertThat(Version.getVersionString()).isEqualTo("1.2.3");
      try (Database db = new Database(Shaded.class)) {
        Shaded saved = db.persist(new Shaded());
        assertThat(db.column("select id from Shaded where id > 0")).containsExactly(saved.id);
      }
    }
  }

  @Test
  void keysAreFilledWhateverTheManifestSays() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      jars.add(Path.of(jar).toUri().toURL());
    }
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader shaded =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Package definePackage(String name, Manifest manifest, URL jar) {
            return definePackage(name, null, null, null, null, "1.2.3", null, null);
          }
        }) {
      thread.setContextClassLoader(shaded);
      ((Runnable) shaded.loadClass(Application.class.getName()).getConstructor().newInstance())
          .run();
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
