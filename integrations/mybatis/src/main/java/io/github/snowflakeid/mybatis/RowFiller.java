package io.github.snowflakeid.mybatis;

import io.github.snowflakeid.internal.entity.IdField;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Fills the rows that one insert writes, and nothing else.
 *
 * <p>It renders the statement once to see what that binds. An unset ID that is bound is filled,
 * unless its object is a mere reference. One that is not bound may be hidden by {@code <if test="id
 * != null">}, a {@code <bind>} or a getter of another name. So a parameter gets it on trial, and
 * loses it again unless a second rendering sends it.
 */
final class RowFiller {
  /** The names of a class's instance fields, inherited ones too. */
  private static final ClassValue<Set<String>> FIELD_NAMES =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          Class<?> parent = type.getSuperclass();
          Set<String> names = new HashSet<>(parent == null ? Set.of() : get(parent));
          for (Field field : IdField.declaredFields(type)) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
              names.add(field.getName());
            }
          }
          return names;
        }
      };

  /** An ID on trial. It is known by its value, since a record's copy is another object. */
  private record Trial(Field field, @Nullable Object id) {}

  private final MappedStatement statement;
  private final InsertParameter parameter;
  private final Map<Trial, @Nullable Object> formerValues = new HashMap<>();
  private final Set<IdField> unwritten = new LinkedHashSet<>();

  RowFiller(MappedStatement statement, InsertParameter parameter) {
    this.statement = statement;
    this.parameter = parameter;
  }

  /** Returns the ID fields of rows that the statement writes without any ID. */
  Set<IdField> fill() {
    if (!parameter.mayLeadToUnsetIds()) {
      return Set.of();
    }
    Bindings before = Bindings.of(statement, parameter.value());
    if (before == null) {
      Set<Object> parameters = parameter.topLevel(InsertParameter::hasIds);
      parameter.assign(
          (owner, field, id) -> parameters.contains(owner) ? field.source().orNext(id) : id);
      before = Bindings.of(statement, parameter.value());
    }
    if (before != null) {
      parameter.adopt(before.roots());
      fillRows(before);
      if (!formerValues.isEmpty()) {
        takeBackUnsent(before);
      }
    }
    return unwritten;
  }

  private void fillRows(Bindings bindings) {
    // An entity whose own key comes from elsewhere is known by the columns that it supplies.
    Set<Object> parameters =
        parameter.topLevel(o -> InsertParameter.hasIds(o) || bindings.takesColumnFrom(o));
    // A type handler writes these whole, as into a JSON column.
    Set<Object> whole = InsertParameter.reach(bindings.values(), object -> false);
    boolean mayHoldProbes = SqlText.insertsFromSelect(bindings.sql());
    parameter.assign(
        (owner, field, id) -> {
          Set<String> bound = bindings.propertiesOf(owner);
          boolean isParameter = parameters.contains(owner);
          if (whole.contains(owner)) {
            return field.source().orNext(id);
          }
          if (bindings.binds(owner, field)) {
            return isParameter || !isReference(owner, bound) ? field.source().orNext(id) : id;
          }
          boolean mayBeHidden =
              isParameter || !FIELD_NAMES.get(owner.getClass()).containsAll(bound);
          if (mayHoldProbes || !mayBeHidden || field.source().type().isSet(id)) {
            return id;
          }
          Object drawn = field.source().next();
          formerValues.put(new Trial(field.field(), drawn), id);
          return drawn;
        });
  }

  /** A class of nothing but IDs has no row to refer to. It is a part of its owner. */
  private static boolean isReference(Object object, Set<String> bound) {
    List<String> ids =
        IdField.allOf(object.getClass()).stream().map(id -> id.field().getName()).toList();
    return ids.containsAll(bound) && !ids.containsAll(FIELD_NAMES.get(object.getClass()));
  }

  private void takeBackUnsent(Bindings before) {
    Bindings after = Bindings.of(statement, parameter.value());
    if (after == null || sendsUntracedId(before, after)) {
      return;
    }
    boolean textChanged = !after.sql().equals(before.sql());
    parameter.assign(
        (owner, field, id) -> {
          Trial trial = new Trial(field.field(), id);
          if (!formerValues.containsKey(trial)
              || after.binds(owner, field)
              || (textChanged && after.sql().contains("" + field.source().type().unwrap(id)))) {
            return id;
          }
          if (after.takesColumnFrom(owner)
              && IdField.allOf(owner.getClass()).stream().noneMatch(f -> after.binds(owner, f))) {
            unwritten.add(field);
          }
          return formerValues.get(trial);
        });
  }

  /** Whether a new value is sent that is no ID field's own, and so may be made from any of them. */
  private boolean sendsUntracedId(Bindings before, Bindings after) {
    List<@Nullable Object> known = new ArrayList<>(before.values());
    parameter.assign(
        (owner, field, id) -> {
          if (after.binds(owner, field)) {
            known.add(id);
            known.add(field.source().type().unwrap(id));
          }
          return id;
        });
    return !new HashSet<>(known).containsAll(after.values());
  }
}
