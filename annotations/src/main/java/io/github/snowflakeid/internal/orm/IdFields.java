package io.github.snowflakeid.internal.orm;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.runtime.Ids;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the ORM integrations call to fill {@link SnowflakeId} fields by reflection. */
@SuppressWarnings("exports") // JSpecify need not be on a user's module path.
public final class IdFields {
  /** Deeper objects wait in a queue, so that a long chain cannot overflow the stack. */
  private static final int DEEPEST = 64;

  private static final Set<Class<?>> TYPES =
      Set.of(long.class, Long.class, String.class, UUID.class);

  // The values are of JDK types, so that another loader's class never holds on to this loader.
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return idsAndReferences(type);
        }
      };

  private final Predicate<Object> enter;
  private final IdentityHashMap<Object, Object> done = new IdentityHashMap<>();
  private final Deque<Object> waiting = new ArrayDeque<>();
  private int changes;

  private IdFields(Predicate<Object> enter) {
    this.enter = enter;
  }

  /** Returns a class's annotated fields, inherited ones too, made accessible. */
  public static List<Field> of(Class<?> type) {
    return FIELDS.get(type).stream().filter(f -> f.isAnnotationPresent(SnowflakeId.class)).toList();
  }

  /** Returns the value of an annotated field if it is set, else a new ID for that field. */
  public static Object orNext(Field field, @Nullable Object value) {
    String generator = field.getAnnotation(SnowflakeId.class).value();
    if (field.getType() == String.class) {
      return Ids.orNext((String) value, generator);
    }
    return field.getType() == UUID.class
        ? Ids.orNext((UUID) value, generator)
        : Ids.orNext((Long) value, generator);
  }

  /**
   * Fills the unset fields of an object and of all that it holds, in arrays, collections and maps
   * too. A record that must change is replaced by a copy. So is a collection or map that holds such
   * a record, or that no longer finds an element whose hash code has changed.
   *
   * @param enter whether to look into a value below the root
   * @return the root or its copy
   */
  public static Object fill(Object root, Predicate<Object> enter) {
    IdFields walk = new IdFields(enter);
    Object filled = walk.once(root, 0);
    while (!walk.waiting.isEmpty()) {
      walk.fields(walk.waiting.remove(), 0);
    }
    return filled;
  }

  private @Nullable Object visit(@Nullable Object value, int depth) {
    boolean holder =
        value instanceof Collection
            || value instanceof Map
            || value instanceof Object[]
            || (value != null && !FIELDS.get(value.getClass()).isEmpty());
    return value != null && holder && enter.test(value) ? once(value, depth + 1) : value;
  }

  private Object once(Object value, int depth) {
    Object filled = done.putIfAbsent(value, value);
    if (filled != null) {
      return filled;
    }
    filled = value;
    if (value instanceof Collection<?> collection) {
      filled = elements(collection, depth);
    } else if (value instanceof Map<?, ?> map) {
      filled = entries(map, depth);
    } else if (value instanceof Object[] array) {
      for (int i = 0; i < array.length; i++) {
        array[i] = alike(array[i], depth);
      }
    } else if (depth < DEEPEST || value instanceof Record) {
      filled = fields(value, depth);
    } else {
      waiting.add(value);
    }
    done.put(value, filled);
    return filled;
  }

  private Object fields(Object owner, int depth) {
    Map<String, @Nullable Object> components = new HashMap<>();
    try {
      for (Field field : FIELDS.get(owner.getClass())) {
        Object value = field.get(owner);
        Object filled =
            field.isAnnotationPresent(SnowflakeId.class)
                ? orNext(field, value)
                : visit(value, depth);
        if (filled != value) {
          changes++;
          if (owner instanceof Record) {
            components.put(field.getName(), filled);
          } else {
            field.set(owner, filled);
          }
        }
      }
      return components.isEmpty() ? owner : copy(owner, components);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw new SnowflakeIdException(
          "The IDs in a "
              + owner.getClass().getName()
              + " cannot be filled. Assign them before the insert, with the generated helper.",
          e);
    }
  }

  private static Object copy(Object record, Map<String, @Nullable Object> changed)
      throws ReflectiveOperationException {
    RecordComponent[] components = record.getClass().getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < components.length; i++) {
      Field field = record.getClass().getDeclaredField(components[i].getName());
      field.setAccessible(true);
      types[i] = field.getType();
      values[i] = changed.getOrDefault(field.getName(), field.get(record));
    }
    Constructor<?> canonical = record.getClass().getDeclaredConstructor(types);
    canonical.setAccessible(true);
    return canonical.newInstance(values);
  }

  private <E extends @Nullable Object> Collection<E> elements(Collection<E> all, int depth) {
    int before = changes;
    boolean replaced = false;
    List<E> filled = new ArrayList<>();
    for (E element : all) {
      E result = alike(element, depth);
      replaced |= result != element;
      filled.add(result);
    }
    if (!(all instanceof Set)) {
      return replaced ? filled : all;
    }
    if (!replaced && (changes == before || all.containsAll(filled))) {
      return all;
    }
    Set<E> copy =
        all instanceof SortedSet<E> sorted
            ? new TreeSet<>(sorted.comparator())
            : new LinkedHashSet<>();
    copy.addAll(filled);
    return copy;
  }

  private <K extends @Nullable Object, V extends @Nullable Object> Map<K, V> entries(
      Map<K, V> all, int depth) {
    boolean stale = false;
    Map<K, V> copy =
        all instanceof SortedMap<K, V> sorted
            ? new TreeMap<>(sorted.comparator())
            : new LinkedHashMap<>();
    for (Map.Entry<K, V> entry : all.entrySet()) {
      int before = changes;
      K key = alike(entry.getKey(), depth);
      stale |= key != entry.getKey() || (changes != before && !all.containsKey(key));
      V value = alike(entry.getValue(), depth);
      stale |= value != entry.getValue();
      copy.put(key, value);
    }
    return stale ? copy : all;
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // A copy stands in for its original; null for null.
  private <T extends @Nullable Object> T alike(T value, int depth) {
    return (T) visit(value, depth);
  }

  private static List<Field> idsAndReferences(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    if (loader == null || loader == ClassLoader.getPlatformClassLoader() || type.isHidden()) {
      return List.of();
    }
    Class<?> parent = type.getSuperclass();
    List<Field> fields = new ArrayList<>(parent == null ? List.of() : FIELDS.get(parent));
    for (Field field : type.getDeclaredFields()) {
      boolean instance = !Modifier.isStatic(field.getModifiers());
      if (field.isAnnotationPresent(SnowflakeId.class)) {
        String name = type.getName() + "." + field.getName();
        if (!instance || !TYPES.contains(field.getType())) {
          throw new SnowflakeIdException(
              name + " cannot hold an ID. Make it an instance field: long, Long, String or UUID.");
        }
        if (!field.trySetAccessible()) {
          throw new SnowflakeIdException(
              name + " is out of reach. Open its package to the module io.github.snowflakeid.");
        }
        fields.add(field);
      } else if (instance
          && !field.isSynthetic()
          && !field.getType().isPrimitive()
          && !Modifier.isTransient(field.getModifiers())
          && field.trySetAccessible()) {
        fields.add(field);
      }
    }
    return List.copyOf(fields);
  }
}
