package io.github.snowflakeid.processor;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreeScanner;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic.Kind;
import org.jspecify.annotations.Nullable;

/** Legal code that goes wrong once constructors assign IDs. */
final class Warnings {
  private static final String MERGE = "snowflakeid:merge";
  private static final String STATIC = "snowflakeid:static";
  private static final String SPRING_DATA = "org.springframework.data.";

  private final ProcessingEnvironment environment;
  private final Sources sources;

  Warnings(ProcessingEnvironment environment, Sources sources) {
    this.environment = environment;
    this.sources = sources;
  }

  void check(TypeElement type) {
    for (IdField field : IdField.allOf(type)) {
      if (!field.isDeferred() && looksStored(type, field)) {
        warn(
            field.owner().equals(type) ? field.element() : type,
            MERGE,
            "Spring Data's save() takes a new "
                + Model.shortName(type)
                + " for a stored one, and merges or updates instead of inserting, because its"
                + " constructor sets "
                + field.label()
                + ". Use @SnowflakeId(deferred = true), add a @Version Long field, or implement"
                + " Persistable.");
      }
    }
    if (type.getKind() == ElementKind.ENUM && reachesStore(type)) {
      warnOfStatic(type, "Each constant of " + Model.shortName(type), "Use deferred = true.");
    }
    for (VariableElement field : ElementFilter.fieldsIn(type.getEnclosedElements())) {
      if (Model.has(field, Modifier.STATIC) && holdsNewEntity(field)) {
        warnOfStatic(
            field,
            Model.shortName(type) + "." + field.getSimpleName(),
            "Create it on first use, or inside SnowflakeIds.without(...).");
      }
    }
  }

  /** Follows Spring Data's isNew: Persistable decides, else a version, else the key. */
  private boolean looksStored(TypeElement type, IdField field) {
    if (Model.has(type, Modifier.ABSTRACT) || isPersistable(type)) {
      return false;
    }
    if (field.isMarked(SPRING_DATA + "annotation.Id")) {
      return membersMarked(type, SPRING_DATA + "annotation.Version").findAny().isEmpty();
    }
    return field.isMarked(jpa("Id"))
        && Model.annotation(type, jpa("Entity")).isPresent()
        && !environment
            .getElementUtils()
            .getAllTypeElements(SPRING_DATA + "jpa.repository.JpaRepository")
            .isEmpty()
        && membersMarked(type, jpa("Version")).allMatch(Warnings::isPrimitive);
  }

  private boolean isPersistable(TypeElement type) {
    return type.getQualifiedName().contentEquals(SPRING_DATA + "domain.Persistable")
        || environment.getTypeUtils().directSupertypes(type.asType()).stream()
            .anyMatch(s -> s.getKind() == TypeKind.DECLARED && isPersistable(Model.classOf(s)));
  }

  private static Stream<? extends Element> membersMarked(TypeElement type, String... annotations) {
    return Model.lineage(type).stream()
        .flatMap(owner -> owner.getEnclosedElements().stream())
        .filter(member -> Model.annotation(member, annotations).isPresent());
  }

  private static boolean isPrimitive(Element member) {
    return (member instanceof ExecutableElement getter ? getter.getReturnType() : member.asType())
        .getKind()
        .isPrimitive();
  }

  private static String[] jpa(String name) {
    return new String[] {"jakarta.persistence." + name, "javax.persistence." + name};
  }

  private static boolean reachesStore(TypeElement type) {
    return IdField.allOf(type).stream()
        .anyMatch(field -> !field.isDeferred() && field.type() != IdField.Type.UUID);
  }

  /** Judges by the field's type and the text of its initializer: nothing is attributed yet. */
  private boolean holdsNewEntity(VariableElement field) {
    List<DeclaredType> entities =
        Model.mentionedIn(field.asType())
            .filter(type -> type.getKind() == TypeKind.DECLARED)
            .filter(type -> Model.classOf(type).getKind() != ElementKind.ENUM)
            .filter(type -> reachesStore(Model.classOf(type)))
            .toList();
    if (entities.isEmpty()) {
      return false;
    }
    Optional<ExpressionTree> initializer =
        sources.treeOf(field).map(tree -> ((VariableTree) tree).getInitializer());
    if (field.asType().getKind() == TypeKind.DECLARED
        && reachesStore(Model.classOf(field.asType()))) {
      return initializer
          .map(value -> value.getKind() != Tree.Kind.NULL_LITERAL && !isWithout(value))
          .orElse(Model.has(field, Modifier.FINAL));
    }
    return initializer.isPresent()
        && entities.stream().anyMatch(type -> constructs(initializer.get(), type.asElement()));
  }

  private static boolean isWithout(Tree tree) {
    return tree instanceof MethodInvocationTree call && names(call.getMethodSelect(), "without");
  }

  private static boolean names(Tree tree, CharSequence simpleName) {
    return tree.toString().matches("([^<]*\\.)?" + Pattern.quote(simpleName.toString()) + "(<.*)?");
  }

  /** Whether an expression itself runs {@code new Entity(...)}, and not a lambda or class in it. */
  private static boolean constructs(Tree expression, Element entity) {
    var scanner =
        new TreeScanner<@Nullable Void, @Nullable Void>() {
          boolean found;

          @Override
          public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
            found |=
                tree instanceof NewClassTree call
                    && names(call.getIdentifier(), entity.getSimpleName());
            return tree instanceof LambdaExpressionTree || tree instanceof ClassTree
                ? null
                : super.scan(tree, null);
          }
        };
    scanner.scan(expression, null);
    return scanner.found;
  }

  private void warnOfStatic(Element element, String subject, String remedy) {
    warn(
        element,
        STATIC,
        subject
            + " takes an ID while its class initializes, so a store fault at that moment leaves the"
            + " class unusable until a restart. "
            + remedy);
  }

  private void warn(Element element, String key, String message) {
    for (Element e = element; e != null; e = e.getEnclosingElement()) {
      SuppressWarnings suppressed = e.getAnnotation(SuppressWarnings.class);
      if (suppressed != null
          && Stream.of(suppressed.value()).anyMatch(k -> k.equals(key) || k.equals("all"))) {
        return;
      }
    }
    if (!sources.isCompiled(element)) {
      String text = message + " @SuppressWarnings(\"" + key + "\") silences this.";
      environment.getMessager().printMessage(Kind.WARNING, text, element);
    }
  }
}
