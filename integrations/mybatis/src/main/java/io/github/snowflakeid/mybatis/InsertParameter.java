package io.github.snowflakeid.mybatis;

import io.github.snowflakeid.internal.entity.IdField;
import io.github.snowflakeid.internal.orm.IdFiller;
import io.github.snowflakeid.internal.orm.MappedClasses;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.ibatis.binding.MapperMethod.ParamMap;
import org.jspecify.annotations.Nullable;

/** An insert's parameter and the objects that it leads to. Filling a record replaces it here. */
final class InsertParameter {
  /** A wrapper's entity is a query probe, and the lazy loaders lead to the whole application. */
  private static final List<String> FRAMEWORKS =
      List.of("org.apache.ibatis.", "com.baomidou.mybatisplus.", "org.springframework.");

  private Object value;

  /** The rows in an {@code Iterable} that is no collection, which only the statement iterates. */
  private final List<Object> items = new ArrayList<>();

  private boolean hasIterable;
  private boolean hasId;
  private boolean hasUnsetId;

  InsertParameter(Object parameter) {
    if (parameter instanceof ParamMap<?> named) {
      // Each argument stands under two names, and may allow only one iteration.
      IdentityHashMap<Object, Object> listed = new IdentityHashMap<>();
      arguments(named)
          .replaceAll((name, argument) -> listed.computeIfAbsent(argument, InsertParameter::list));
      value = named;
    } else {
      value = Objects.requireNonNull(list(parameter));
    }
    IdFiller.fill(
        new Object[] {value},
        object -> {
          hasIterable |= object instanceof Iterable && !isContainer(object);
          return mayEnter(object);
        },
        (owner, field, id) -> {
          MappedClasses.warnIfUnwoven(owner.getClass());
          hasId = true;
          hasUnsetId |= !field.source().type().isSet(id);
          return id;
        });
  }

  /** Returns what the executor gets. */
  Object value() {
    return value;
  }

  /** Lets an assigner choose the value of each ID field that the parameter leads to. */
  void assign(IdFiller.Assigner assigner) {
    Object[] roots = {value, items};
    IdFiller.fill(roots, InsertParameter::mayEnter, assigner);
    if (roots[0] != value && value instanceof ParamMap<?> named) {
      // MyBatis tells named parameters from an application's own map by this class.
      ((Map<?, ?>) roots[0]).forEach((name, copy) -> arguments(named).put((String) name, copy));
    } else {
      value = roots[0];
    }
  }

  boolean leadsToIds() {
    return hasId || !items.isEmpty();
  }

  boolean mayLeadToUnsetIds() {
    return hasUnsetId || hasIterable;
  }

  /** Takes in those of a statement's loop items that no field leads to. */
  void adopt(Set<Object> loopItems) {
    if (hasIterable) {
      Set<Object> reached = topLevel(object -> false);
      loopItems.stream().filter(item -> !reached.contains(item)).forEach(items::add);
    }
  }

  /** Returns the objects that no entity stands in front of. */
  Set<Object> topLevel(Predicate<Object> isEntity) {
    return reach(new Object[] {value, items}, isEntity);
  }

  /** Returns all that a root leads to without passing through an object that stops the way. */
  static Set<Object> reach(Object root, Predicate<Object> stops) {
    Set<Object> reached = identitySet();
    IdFiller.fill(
        root,
        object -> mayEnter(object) && reached.add(object) && !stops.test(object),
        (owner, field, id) -> id);
    return reached;
  }

  static Set<Object> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  static boolean hasIds(@Nullable Object object) {
    return object != null && !IdField.allOf(object.getClass()).isEmpty();
  }

  static boolean isContainer(@Nullable Object object) {
    return object instanceof Map || object instanceof Collection || object instanceof Object[];
  }

  /**
   * Returns an argument, or a list in place of an {@code Iterable} that would not give MyBatis the
   * filled rows: one that is spent, makes its rows anew, or holds records.
   */
  private static @Nullable Object list(@Nullable Object argument) {
    if (!(argument instanceof Iterable<?> iterable) || isContainer(argument) || hasIds(argument)) {
      return argument;
    }
    List<@Nullable Object> first = new ArrayList<>();
    List<@Nullable Object> second = new ArrayList<>();
    iterable.forEach(first::add);
    iterable.forEach(second::add);
    for (int i = 0; i < first.size(); i++) {
      Object item = first.get(i);
      if (i == second.size()
          || (hasIds(item) && (item != second.get(i) || item instanceof Record))) {
        return first;
      }
    }
    return argument;
  }

  private static boolean mayEnter(Object object) {
    String name = object.getClass().getName();
    // Reading one of Hibernate's collections would load it.
    return !name.startsWith("org.hibernate.")
        && (isContainer(object) || FRAMEWORKS.stream().noneMatch(name::startsWith));
  }

  @SuppressWarnings("unchecked") // It takes any argument.
  private static Map<String, Object> arguments(ParamMap<?> named) {
    return (Map<String, Object>) named;
  }
}
