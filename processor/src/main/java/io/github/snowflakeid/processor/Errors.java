package io.github.snowflakeid.processor;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.lang.model.element.Modifier;

/** The rules for a field. The weaver applies the same ones to class files. */
final class Errors {
  private static final int MAX_NAME = 128;

  private Errors() {}

  /** Returns a message for each rule that a field breaks. */
  static List<String> of(IdField field) {
    List<String> faults = new ArrayList<>();
    if (field.type() == IdField.Type.UNSUPPORTED) {
      faults.add(
          "has the type "
              + field.element().asType()
              + ", which cannot hold an ID. Use long, Long, String or UUID.");
    }
    if (Model.has(field.element(), Modifier.STATIC)) {
      faults.add(
          "is static, but an ID belongs to one object. Make it an instance field, or remove"
              + " @SnowflakeId and call SnowflakeIds.next().");
    } else if (field.element().getConstantValue() != null) {
      Object value = field.element().getConstantValue();
      faults.add(
          "is a constant, so javac copies its "
              + (value instanceof String ? "text" : value)
              + " into every reader. Remove the initializer or the final modifier.");
    }
    nameFault(field.generator()).ifPresent(faults::add);
    if (field.isMarked("jakarta.persistence.GeneratedValue", "javax.persistence.GeneratedValue")) {
      faults.add(
          "has both @SnowflakeId and @GeneratedValue, so JPA would take a new entity for a stored"
              + " one. Remove @GeneratedValue; deferred = true assigns the ID at insert.");
    }
    return faults.stream().map(fault -> field.label() + " " + fault).toList();
  }

  private static Optional<String> nameFault(String written) {
    int[] name = written.strip().codePoints().toArray();
    if (!written.isEmpty() && name.length == 0) {
      return Optional.of(
          "has a blank generator name. Write a name, or none for the default generator.");
    }
    if (name.length > MAX_NAME) {
      return Optional.of(
          "has a generator name of " + name.length + " characters. Use 1 to " + MAX_NAME + ".");
    }
    for (int character : name) {
      int type = Character.getType(character);
      if (type == Character.CONTROL || type == Character.SURROGATE) {
        return Optional.of(
            String.format(
                Locale.ROOT,
                "has the unprintable character U+%04X in its generator name. Remove it.",
                character));
      }
    }
    return Optional.empty();
  }
}
