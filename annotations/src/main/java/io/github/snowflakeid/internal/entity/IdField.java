package io.github.snowflakeid.internal.entity;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIdException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A field that carries {@link SnowflakeId} and keeps the rules. A closed package is refused only
 * when the field is read or written, since a woven class needs none opened.
 */
@SuppressWarnings("exports") // JSpecify need not be on a user's module path.
public record IdField(Field field, IdSource source, boolean deferred) {
  // A class with no ID gets a list of the JDK's, so it never holds on to this class loader.
  private static final ClassValue<List<IdField>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected List<IdField> computeValue(Class<?> type) {
          return find(type, AccessibleObject::trySetAccessible);
        }
      };

  /**
   * Returns a class's ID fields, the inherited ones first.
   *
   * @throws SnowflakeIdException if one breaks a rule
   */
  public static List<IdField> allOf(Class<?> type) {
    return BY_CLASS.get(type);
  }

  /** Does the work of {@link #allOf} with another module's rights, and caches nothing. */
  public static List<IdField> find(Class<?> type, Predicate<AccessibleObject> opener) {
    Class<?> parent = type.getSuperclass();
    List<IdField> found = new ArrayList<>(parent == null ? List.of() : find(parent, opener));
    for (Field field : declaredFields(type)) {
      SnowflakeId id = field.getAnnotation(SnowflakeId.class);
      if (id != null) {
        requireFillable(field);
        IdSource source =
            IdSource.of(label(field), field.getType(), id.value(), id.format(), opener);
        boolean unused = opener.test(field);
        found.add(new IdField(field, source, id.deferred()));
      }
    }
    return List.copyOf(found);
  }

  /**
   * Returns the fields that a class declares. Reflection shows none if the type of one is absent,
   * as that of an optional library may be; only a class with an ID is refused for that.
   */
  public static List<Field> declaredFields(Class<?> type) {
    try {
      return List.of(type.getDeclaredFields());
    } catch (LinkageError e) {
      if (!ClassFile.of(type).mentions(SnowflakeId.class.descriptorString())) {
        return List.of();
      }
      throw new SnowflakeIdException(
          type.getName()
              + " has a field whose type cannot be loaded ("
              + e
              + "), which hides its @SnowflakeId fields. Add that type's jar.",
          e);
    }
  }

  /** Returns what an entity holds in this field. */
  public @Nullable Object get(Object entity) {
    try {
      return field.get(entity);
    } catch (IllegalAccessException e) {
      throw closedPackage(toString(), field.getDeclaringClass());
    }
  }

  /** Whether an entity holds an ID in this field. */
  public boolean isSetIn(Object entity) {
    return source.type().isSet(get(entity));
  }

  /** Gives an entity a new ID unless it has one. A record cannot take it, and must be copied. */
  public void fill(Object entity) {
    if (!isSetIn(entity)) {
      set(entity, source.next());
    }
  }

  /** Writes this field, even if it is final. */
  public void set(Object entity, @Nullable Object value) {
    try {
      field.set(entity, value);
    } catch (IllegalAccessException e) {
      throw entity instanceof Record
          ? new SnowflakeIdException(this + " cannot be written. Copy the record instead.", e)
          : closedPackage(toString(), field.getDeclaringClass());
    }
  }

  /** Returns {@code shop.Order.id}, for messages. */
  @Override
  public String toString() {
    return label(field);
  }

  /** Throws if not even the field's own module may make its typed ID. */
  void requireReachableType() {
    Class<?> type = field.getType();
    Module user = field.getDeclaringClass().getModule();
    boolean publicRecord = type.isRecord() && Modifier.isPublic(type.getModifiers());
    if (source.type().isTyped()
        && source.type().wrapper() == null
        && !publicRecord
        && !type.getModule().isOpen(type.getPackageName(), user)) {
      throw closedPackage(type.getName(), type);
    }
  }

  static SnowflakeIdException closedPackage(String subject, Class<?> owner) {
    Module core = IdField.class.getModule();
    return new SnowflakeIdException(
        subject
            + " is in a closed package. Add \"opens "
            + owner.getPackageName()
            + (core.isNamed() ? " to " + core.getName() : "")
            + ";\" to "
            + owner.getModule()
            + ".");
  }

  private static String label(Field field) {
    return field.getDeclaringClass().getName() + "." + field.getName();
  }

  private static void requireFillable(Field field) {
    if (Modifier.isStatic(field.getModifiers())) {
      throw new SnowflakeIdException(
          label(field) + " is static, but an ID belongs to an object. Remove the static modifier.");
    }
    // An instance of the variable's bound would fail the cast in a subclass that narrows it.
    if (!field.getType().getName().startsWith("java.")
        && field.getGenericType() instanceof TypeVariable<?> variable) {
      throw IdSource.wrongType(label(field), variable);
    }
    if (Modifier.isFinal(field.getModifiers())) {
      ClassFile file = ClassFile.of(field.getDeclaringClass());
      if (file.mentions("Lkotlin/jvm/JvmInline;")) {
        throw new SnowflakeIdException(
            label(field)
                + " is in a Kotlin value class, whose constructor runs only to box it. Move the"
                + " annotation to the entity's field of this type.");
      }
      if (file.isConstant(field.getName())) {
        throw new SnowflakeIdException(
            label(field)
                + " is a constant, so javac copies its value into every reader. Remove the"
                + " initializer or the final modifier.");
      }
    }
    for (Annotation annotation : field.getAnnotations()) {
      if (annotation.annotationType().getName().endsWith(".persistence.GeneratedValue")) {
        throw new SnowflakeIdException(
            label(field) + " has both @SnowflakeId and @GeneratedValue. Remove @GeneratedValue.");
      }
    }
  }
}
