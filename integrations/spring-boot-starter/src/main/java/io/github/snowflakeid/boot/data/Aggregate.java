package io.github.snowflakeid.boot.data;

import io.github.snowflakeid.internal.entity.IdField;
import io.github.snowflakeid.internal.orm.IdFiller;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.PersistentProperty;
import org.springframework.data.mapping.PersistentPropertyAccessor;

/** An entity and the objects that are written with it. References are not among them. */
final class Aggregate {
  private final Mapping mapping;
  private final Object root;
  private final Set<Object> parts = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean lacksIds;

  Aggregate(Mapping mapping, Object root) {
    this.mapping = mapping;
    this.root = root;
    Deque<Object> waiting = new ArrayDeque<>();
    if (mapping.typeOf(root.getClass()) != null) {
      waiting.add(root);
    }
    while (!waiting.isEmpty()) {
      Object part = waiting.remove();
      lacksIds |= lacksOwnIds(part);
      for (Object held : heldBy(part)) {
        if (held != null && held != root && parts.add(held)) {
          waiting.add(held);
        }
      }
    }
  }

  static boolean lacksOwnIds(Object object) {
    for (IdField id : IdField.allOf(object.getClass())) {
      if (!id.isSetIn(object)) {
        return true;
      }
    }
    return false;
  }

  boolean lacksIds() {
    return lacksIds;
  }

  /**
   * Readies the aggregate for its write, and returns the root or its copy. An update leaves the
   * root's own IDs, so an old row's NULL stays. It fills the children, which it writes anew.
   */
  Object fill(@Nullable Verdicts verdicts) {
    PersistentEntity<?, ?> type = mapping.typeOf(root.getClass());
    if (type == null) {
      return root;
    }
    RowKey key = RowKey.of(type, root);
    Boolean isNew = null;
    if (verdicts != null) {
      isNew = verdicts.find(key);
      verdicts.forget(key);
    }
    if (!lacksIds) {
      return root;
    }
    // Where nobody knows, as in a bulk operation, an ID too many is better than a row with none.
    boolean inserts =
        isNew != null ? isNew : key.newness(root) != Newness.OWN_RULE || type.isNew(root);
    return inserts ? IdFiller.fill(root, parts::contains) : fillChildren(type);
  }

  private Object fillChildren(PersistentEntity<?, ?> type) {
    PersistentPropertyAccessor<Object> accessor = type.getPropertyAccessor(root);
    for (PersistentProperty<?> property : written(type)) {
      Object value = accessor.getProperty(property);
      if (value != null && !property.isIdProperty()) {
        Object filled = IdFiller.fill(value, parts::contains);
        if (filled != value) {
          accessor.setProperty(property, filled);
        }
      }
    }
    return accessor.getBean();
  }

  private Collection<? extends @Nullable Object> heldBy(Object part) {
    if (part instanceof Collection<?> elements) {
      return elements;
    }
    if (part instanceof Map<?, ?> map) {
      return map.values();
    }
    if (part instanceof Object[] array) {
      return Arrays.asList(array);
    }
    List<@Nullable Object> values = new ArrayList<>();
    PersistentEntity<?, ?> type = mapping.typeOf(part.getClass());
    if (type != null) {
      PersistentPropertyAccessor<Object> accessor = type.getPropertyAccessor(part);
      written(type).forEach(property -> values.add(accessor.getProperty(property)));
    }
    return values;
  }

  private static List<PersistentProperty<?>> written(PersistentEntity<?, ?> type) {
    List<PersistentProperty<?>> written = new ArrayList<>();
    for (PersistentProperty<?> property : type) {
      if (property.isWritable() && !property.isAssociation() && !property.getType().isPrimitive()) {
        written.add(property);
      }
    }
    return written;
  }
}
