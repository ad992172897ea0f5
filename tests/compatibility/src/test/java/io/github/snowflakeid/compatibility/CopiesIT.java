package io.github.snowflakeid.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import io.github.snowflakeid.rigs.Jvm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jackson, Java serialization and clone(). This JVM runs under the agent. */
class CopiesIT {
  @SuppressWarnings("serial") // The default serialVersionUID is what is under test.
  public static class Order implements Serializable, Cloneable {
    @SnowflakeId private Long id;

    public Long getId() {
      return id;
    }

    public void setId(Long id) {
      this.id = id;
    }

    @Override
    public Order clone() throws CloneNotSupportedException {
      return (Order) super.clone();
    }

    public static void main(String[] args) {
      System.out.println(
          ObjectStreamClass.lookup(Order.class).getSerialVersionUID() + " " + new Order().id);
    }
  }

  public static class Guarded {
    @SnowflakeId
    @JsonSetter(nulls = Nulls.SKIP)
    @JsonFormat(shape = JsonFormat.Shape.STRING)
    public Long id;
  }

  public record Paid(@SnowflakeId Long id, @SnowflakeId UUID key) implements Serializable {}

  private static <T> T read(int jackson, String json, Class<T> type) {
    try {
      return jackson == 2
          ? new com.fasterxml.jackson.databind.ObjectMapper().readValue(json, type)
          : new tools.jackson.databind.ObjectMapper().readValue(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String write(int jackson, Object value) throws IOException {
    return jackson == 2
        ? new com.fasterxml.jackson.databind.ObjectMapper().writeValueAsString(value)
        : new tools.jackson.databind.ObjectMapper().writeValueAsString(value);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void jacksonKeepsAnIdInTheJsonAndFillsAnAbsentOne(int jackson) throws IOException {
    Paid paid = new Paid(null, null);
    assertThat(read(jackson, write(jackson, paid), Paid.class))
        .isEqualTo(paid)
        .hasNoNullFieldsOrProperties();
    assertThat(read(jackson, "{\"id\":42}", Order.class).getId()).isEqualTo(42);
    assertThat(read(jackson, "{}", Order.class).getId()).isGreaterThan(paid.id());
    assertThat(read(jackson, "{\"id\":null}", Paid.class).id()).isGreaterThan(paid.id());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void readingInsideWithoutDrawsNoId(int jackson) {
    assertThat(SnowflakeIds.without(() -> read(jackson, "{}", Order.class)).getId()).isNull();
    assertThat(SnowflakeIds.without(() -> read(jackson, "{\"id\":42}", Order.class)).getId())
        .isEqualTo(42);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void nullInTheJsonErasesTheIdUnlessNullsAreSkipped(int jackson) {
    assertThat(read(jackson, "{\"id\":null}", Order.class).getId()).isNull();
    assertThat(read(jackson, "{\"id\":null}", Guarded.class).id).isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void idCanTravelAsAString(int jackson) throws IOException {
    Guarded guarded = new Guarded();
    String json = write(jackson, guarded);
    assertThat(json).isEqualTo("{\"id\":\"" + guarded.id + "\"}");
    assertThat(read(jackson, json, Guarded.class).id).isEqualTo(guarded.id).isPositive();
  }

  @Test
  void serializationKeepsTheId() throws Exception {
    Order order = new Order();
    Paid paid = new Paid(null, null);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(order);
      out.writeObject(paid);
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      assertThat(((Order) in.readObject()).getId()).isEqualTo(order.getId()).isPositive();
      assertThat(in.readObject()).isEqualTo(paid);
    }
  }

  @Test
  void weavingKeepsTheDefaultSerialVersionUid(@TempDir Path folder) {
    SnowflakeIds.verify(Order.class);
    assertThat(Jvm.in(folder).testClassPath().run(Order.class.getName()).succeeded().lines())
        .containsExactly(ObjectStreamClass.lookup(Order.class).getSerialVersionUID() + " null");
  }

  @Test
  void cloneCopiesTheId() throws CloneNotSupportedException {
    Order order = new Order();
    assertThat(order.clone().getId()).isEqualTo(order.getId()).isPositive();
  }
}
