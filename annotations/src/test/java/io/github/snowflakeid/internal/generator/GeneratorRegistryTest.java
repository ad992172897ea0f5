package io.github.snowflakeid.internal.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIds;
import io.github.snowflakeid.internal.settings.Key;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.stores.ApplicationStore.Choice;
import io.github.snowflakeid.internal.stores.BatchStore;
import io.github.snowflakeid.store.Store;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratorRegistryTest {
  private final Properties properties = new Properties();
  private final List<GeneratorRegistry> registries = new ArrayList<>();
  private final FaultyStore shared = new FaultyStore();

  /** The default folder outlives a test, so each has a name of its own. */
  private final String invoices = "invoices-" + UUID.randomUUID();

  private Choice database;

  private GeneratorRegistry replica() {
    registries.add(
        new GeneratorRegistry(name -> Settings.of(name, properties, Map.of()), ask -> database));
    return registries.get(registries.size() - 1);
  }

  private GeneratorRegistry replicaWithInstalledDefault() {
    GeneratorRegistry registry = replica();
    registry.install("", IdGenerator.builder().store(settings -> shared).build());
    return registry;
  }

  private void set(String key, String value) {
    properties.setProperty("snowflakeid." + key, value);
  }

  private void setOwn(String key, String value) {
    set("generator." + invoices + "." + key, value);
  }

  @AfterEach
  void close() {
    registries.forEach(Generators::deactivate);
    registries.forEach(GeneratorRegistry::closeWithInstalled);
  }

  @Test
  void namedSegmentCountsOnTheInstalledDefaultsStore() {
    setOwn("strategy", "segment");
    setOwn("block", "1");
    assertThat(replicaWithInstalledDefault().next(invoices)).isOne();
    assertThat(replicaWithInstalledDefault().next(invoices)).isEqualTo(2);
    assertThat(shared.read(Store.SEGMENTS, invoices)).isEqualTo(2);
  }

  @Test
  void nameInheritsFromADefaultThatHasSettingsOfItsOwn(@TempDir Path folder) {
    set("generator.default.store", "file:" + folder);
    set("generator.default.layout", "js53");
    set("generator.default.node", "3");
    setOwn("timeout", "9s");
    IdGenerator named = replica().generator(invoices);
    assertThat(named.next()).isLessThan(1L << 53);
    assertThat(named.statistics().node()).hasValue(3);
    assertThat(folder.resolve("marks")).content().contains(invoices);
  }

  @Test
  void storeOfItsOwnInheritsNeitherPasswordNorNamespace() {
    set("generator.default.store-password", "hunter2");
    set("generator.default.namespace", "shop");
    set("generator.default.worker", "3");
    setOwn("store", "memory");
    setOwn("node", "9");
    Settings settings = replica().settings(invoices);
    assertThat(settings.texts("")).isEqualTo(Map.of("store", "memory", "node", "9"));
  }

  @Test
  void counterThatLeavesTheDefaultFolderStartsAboveItsOldMark() {
    setOwn("strategy", "segment");
    setOwn("block", "50");
    GeneratorRegistry registry = replica();
    assertThat(registry.next(invoices)).isOne();
    registry.install("", IdGenerator.builder().store(s -> shared).namespace("shop").build());
    assertThat(registry.next(invoices)).isEqualTo(51);
    assertThat(shared.read(Store.SEGMENTS, invoices)).isGreaterThan(50);
  }

  @Test
  void countersMoveFromTheDefaultFolderToTheApplicationsDatabase() {
    set("strategy", "segment");
    set("block", "1");
    String serial = BatchStore.SERIAL_PREFIX + invoices;
    GeneratorRegistry before = replica();
    before.next(invoices);
    before.next(invoices);
    before.serials("").next(serial);
    database = new Choice(settings -> shared, null);
    assertThat(replica().next(invoices)).isEqualTo(3);
    assertThat(replica().serials("").next(serial)).isEqualTo(2);
    assertThat(shared.readAll(Store.SEGMENTS)).isEqualTo(Map.of(invoices, 3L, serial, 2L));
  }

  @Test
  void counterLeavesTheDefaultFolderWhenTheDataSourceIsAskedFor() {
    set("strategy", "segment");
    set("block", "1");
    replica().next(invoices);
    set("store", "datasource");
    database = new Choice(settings -> shared, null);
    assertThat(replica().next(invoices)).isEqualTo(2);
  }

  @Test
  void reloadReplacesOnlyWhatChangedAndKeptGeneratorsGoOn() {
    database = new Choice(settings -> shared, null);
    set("strategy", "segment");
    GeneratorRegistry registry = replica();
    IdGenerator kept = registry.generator(invoices);
    IdGenerator other = registry.generator("");
    kept.next();
    other.next();
    setOwn("start", "7000");
    set("secret", "changes no generator");
    registry.reload();
    assertThat(kept.next()).isEqualTo(7000);
    assertThat(other.next()).isEqualTo(2);
  }

  @Test
  void reloadWithABadValueThrowsAndLeavesTheGeneratorRunning() {
    database = new Choice(settings -> shared, null);
    set("strategy", "segment");
    GeneratorRegistry registry = replica();
    registry.next("");
    set("block", "many");
    assertThatThrownBy(registry::reload).hasMessageContaining("snowflakeid.block is many");
    assertThat(registry.next("")).isEqualTo(2);
  }

  @Test
  void latestActiveRegistryServesAndThenTheOneBeforeIt() {
    set("strategy", "segment");
    database = new Choice(settings -> shared, null);
    Generators.activate(replica());
    IdGenerator kept = SnowflakeIds.generator(invoices);
    assertThat(kept.next()).isOne();
    GeneratorRegistry second = replica();
    Generators.activate(second);
    assertThat(kept.next()).isEqualTo(101);
    Generators.deactivate(second);
    assertThat(kept.next()).isEqualTo(2);
  }

  @Test
  void listenerHearsOfEachGeneratorButOfNoNameThatSharesOne() {
    database = new Choice(settings -> shared, null);
    setOwn("strategy", "segment");
    GeneratorRegistry registry = replica();
    registry.next("shares the default");
    List<String> names = new ArrayList<>();
    registry.onGenerator((name, generator) -> names.add(name));
    registry.next(invoices);
    assertThat(names).containsExactly("default", invoices);
  }

  @Test
  void serialsAreInOrderWhateverBlockOtherNamesHaveAndOldOnesAreDropped() {
    database = new Choice(settings -> shared, null);
    set("block", "1000");
    SerialGenerators one = replica().serials(invoices);
    SerialGenerators two = replica().serials(invoices);
    for (int day = 0; day < 3 * SerialGenerators.MOST_OPEN; day++) {
      String counter = BatchStore.SERIAL_PREFIX + day;
      assertThat(List.of(one.next(counter), two.next(counter))).containsExactly(1L, 2L);
    }
    assertThat(one)
        .extracting("open")
        .satisfies(open -> assertThat((Map<?, ?>) open).hasSize(SerialGenerators.MOST_OPEN));
    assertThat(one.next(BatchStore.SERIAL_PREFIX + 0)).isEqualTo(3);
    assertThat(shared.definitions()).isEmpty();
  }

  @Test
  void serialCountersThatAreClosedOpenNothingAndTheRegistryGoesOn() {
    database = new Choice(settings -> shared, null);
    GeneratorRegistry registry = replica();
    String counter = BatchStore.SERIAL_PREFIX + invoices;
    SerialGenerators held = registry.serials(invoices);
    held.next(counter);
    registry.close();
    assertThatThrownBy(() -> held.next(counter)).isInstanceOf(ClosedException.class);
    assertThat(registry.nextSerial(invoices, counter)).isEqualTo(2);
  }

  @Test
  void zoneIsReadInAnyLetterCaseAndAWrongOneIsRefused() {
    set("zone", " asia/shanghai ");
    setOwn("zone", "Mars");
    GeneratorRegistry registry = replica();
    assertThat(registry.zone("orders")).isEqualTo(ZoneId.of("Asia/Shanghai"));
    assertThatThrownBy(() -> registry.zone(invoices))
        .hasMessageContainingAll(Key.ZONE.text(), "Mars", "+08:00");
  }
}
