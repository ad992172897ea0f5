package io.github.snowflakeid.hibernate;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.orm.IdFields;
import jakarta.persistence.GeneratedValue;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.hibernate.Version;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.RootClass;
import org.hibernate.mapping.SimpleValue;
import org.jspecify.annotations.Nullable;

/** Keeps a key, or a part of one, that is set, and makes one that is not. */
@SuppressWarnings("serial") // A session factory is serialized by name, without its generators.
final class KeyGenerator implements BeforeExecutionGenerator {
  private final Field field;

  private KeyGenerator(Field field) {
    this.field = field;
  }

  static void install(RootClass entity) {
    List<Field> fields = new ArrayList<>();
    List<Property> parts = new ArrayList<>();
    if (entity.getIdentifier() instanceof Component key) {
      parts.addAll(key.getProperties());
      if (key.getComponentClassName() != null) {
        fields.addAll(IdFields.of(key.getComponentClass()));
      }
    } else {
      parts.add(entity.getIdentifierProperty());
    }
    // The parts of an @EmbeddedId are not the entity's fields, whatever their names.
    if (!(entity.getIdentifier() instanceof Component && entity.hasIdentifierProperty())) {
      fields.addAll(0, IdFields.of(entity.getMappedClass()));
    }
    for (Property part : parts) {
      fields.stream()
          .filter(field -> isBehind(field, part))
          .findFirst()
          .ifPresent(field -> install(field, (SimpleValue) part.getValue()));
    }
  }

  private static boolean isBehind(Field field, @Nullable Property part) {
    return part != null
        && field.getName().equals(part.getName())
        && MethodType.methodType(field.getType()).wrap().returnType()
            == part.getType().getReturnedClass();
  }

  private static void install(Field field, SimpleValue key) {
    if (field.isAnnotationPresent(GeneratedValue.class)) {
      throw new SnowflakeIdException(
          field.getDeclaringClass().getName()
              + "."
              + field.getName()
              + " has both @SnowflakeId and @GeneratedValue. Remove @GeneratedValue.");
    }
    try {
      Method getter = SimpleValue.class.getMethod("getCustomIdGeneratorCreator");
      Class<?> creatorType = getter.getReturnType();
      Object creator = getter.invoke(key);
      // A key that @MapsId copies from another entity has a generator already.
      boolean assigned =
          Version.getVersionString().startsWith("6.")
              ? creator == null && key.getIdentifierGeneratorStrategy().equals("assigned")
              : creator == null || (boolean) creatorType.getMethod("isAssigned").invoke(creator);
      if (assigned) {
        Object ours =
            Proxies.of(
                creatorType,
                (proxy, method, arguments) ->
                    method.getName().equals("isAssigned") ? false : new KeyGenerator(field));
        SimpleValue.class.getMethod("setCustomIdGeneratorCreator", creatorType).invoke(key, ours);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Object generate(
      SharedSessionContractImplementor session,
      @Nullable Object entity,
      @Nullable Object current,
      EventType event) {
    Object id = IdFields.orNext(field, current);
    // A stateless session of 6.6 sets the key only after the insert, too late for the listener.
    if (id != current && field.getDeclaringClass().isInstance(entity)) {
      try {
        field.set(entity, id);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    return id;
  }

  @Override
  public EnumSet<EventType> getEventTypes() {
    return EnumSet.of(EventType.INSERT);
  }

  @Override
  public boolean allowAssignedIdentifiers() {
    return true;
  }
}
