package io.github.snowflakeid.mongodb;

import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.settings;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.MongoCredential;
import io.github.snowflakeid.store.StoreProvider;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MongoUrlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mongodb:s3cr3t",
        "mongodb://",
        "mongodb://user:s3cr3t",
        "mongodb://user:1/s3cr3t@127.0.0.1/shop",
        "mongodb://127.0.0.1:70000/shop"
      })
  void malformedUrlIsRefusedWithoutBeingQuoted(String url) {
    assertRefused(() -> new MongoStoreProvider().open(settings(url, "default")), "mongodb[+srv]");
  }

  @Test
  void urlWithoutADatabaseIsRefused() {
    assertRefused(
        () -> new MongoUrl(settings("mongodb+srv://p1.ids.test/?w=majority", "default")),
        "no database");
  }

  @Test
  void credentialsInSettingsWinAndKeepTheUrlsAuthSource() {
    String url = " MongoDB://ids:old@127.0.0.1/shop?authSource=admin\r\n";
    MongoCredential credential =
        new MongoUrl(settings(url, "default", "store-password", "a b+@:/%"))
            .clientSettings()
            .getCredential();
    assertThat(credential.getUserName()).isEqualTo("ids");
    assertThat(new String(credential.getPassword())).isEqualTo("a b+@:/%");
    assertThat(credential.getSource()).isEqualTo("admin");
  }

  @Test
  void providerLoadsWithoutADriverAndNamesItWhenNeeded() throws Exception {
    URL[] ownClasses = {MongoUrl.class.getProtectionDomain().getCodeSource().getLocation()};
    ClassLoader coreOnly =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.matches(".*(mongodb|bson).*")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    try (URLClassLoader loader = new URLClassLoader(ownClasses, coreOnly)) {
      StoreProvider provider =
          loader
              .loadClass(MongoStoreProvider.class.getName())
              .asSubclass(StoreProvider.class)
              .getConstructor()
              .newInstance();
      assertThat(provider.schemes()).contains("mongodb");
      assertRefused(
          () -> provider.open(settings("mongodb://127.0.0.1/shop", "default")),
          "mongodb-driver-sync");
    }
  }
}
