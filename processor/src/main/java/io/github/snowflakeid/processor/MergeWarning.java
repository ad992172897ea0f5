package io.github.snowflakeid.processor;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;

/**
 * Finds the keys that make Spring Data take a new entity for a stored one, which the starter cures
 * for JPA, JDBC, R2DBC and MongoDB. It follows Spring Data's {@code isNew}: {@code Persistable}
 * decides, else a version, else the key.
 */
final class MergeWarning {
  private static final String SPRING_DATA = "org.springframework.data.";
  private static final String STARTER = "io.github.snowflakeid.boot";
  private static final String ADD_STARTER = "Add snowflakeid-spring-boot-starter under Spring Boot";

  /** Spring Data's packages whose annotations do not put an entity out of the starter's reach. */
  private static final List<String> CURED = List.of("annotation", "relational", "mongodb");

  private final ProcessingEnvironment environment;

  MergeWarning(ProcessingEnvironment environment) {
    this.environment = environment;
  }

  /** Returns the warning's text, if an entity deserves it for this field. */
  Optional<String> of(TypeElement type, AnnotatedField field) {
    if (field.isDeferred() || Model.has(type, Modifier.ABSTRACT) || isPersistable(type)) {
      return Optional.empty();
    }
    return remedy(type, field)
        .map(
            remedy ->
                "Spring Data's save() takes a new "
                    + Model.shortName(type)
                    + " for a stored one, and merges or updates instead of inserting, because its"
                    + " constructor sets "
                    + field.label()
                    + ". "
                    + remedy);
  }

  /** Whether JPA or Spring Data knows a field as its entity's key. */
  static boolean isKey(Element field) {
    return Stream.of(jpa("Id"), jpa("EmbeddedId"), new String[] {SPRING_DATA + "annotation.Id"})
        .anyMatch(names -> Model.annotation(field, names).isPresent());
  }

  private Optional<String> remedy(TypeElement type, AnnotatedField field) {
    boolean springKey =
        field.isMarked(SPRING_DATA + "annotation.Id")
            && membersMarked(type, SPRING_DATA + "annotation.Version").findAny().isEmpty();
    if (springKey && isOfAnotherStore(type)) {
      return Optional.of("Implement Persistable.");
    }
    if (springKey && !hasStarter()) {
      return Optional.of(ADD_STARTER + ", add a @Version field, or implement Persistable.");
    }
    boolean jpaKey =
        (field.isMarked(jpa("Id")) || field.isMarked(jpa("EmbeddedId")))
            && Model.annotation(type, jpa("Entity")).isPresent()
            && membersMarked(type, jpa("Version")).allMatch(MergeWarning::isPrimitive);
    if (!jpaKey || !hasClass(SPRING_DATA + "jpa.repository.JpaRepository")) {
      return Optional.empty();
    }
    if (isOfAnotherProvider(type)) {
      return Optional.of("Add a @Version Long field, or implement Persistable.");
    }
    if (!hasStarter()) {
      return Optional.of(
          ADD_STARTER
              + ", add a @Version Long field, implement Persistable, or use deferred = true with"
              + " snowflakeid-hibernate.");
    }
    return Optional.empty();
  }

  /**
   * The starter and deferred keys need a Hibernate that is newer than {@code javax.persistence}.
   */
  private boolean isOfAnotherProvider(TypeElement type) {
    return Model.annotation(type, "javax.persistence.Entity").isPresent()
        || (hasClass("org.eclipse.persistence.jpa.PersistenceProvider")
            && !hasClass("org.hibernate.Session"));
  }

  /** Tells by an annotation such as Cassandra's {@code @Table} or {@code @RedisHash}. */
  private static boolean isOfAnotherStore(TypeElement type) {
    return Model.lineage(type).stream()
        .flatMap(owner -> owner.getAnnotationMirrors().stream())
        .map(annotation -> Model.nameOf(annotation.getAnnotationType()))
        .filter(name -> name.startsWith(SPRING_DATA))
        .anyMatch(name -> CURED.stream().noneMatch(c -> name.startsWith(SPRING_DATA + c + ".")));
  }

  private boolean hasStarter() {
    return !environment.getElementUtils().getAllPackageElements(STARTER).isEmpty();
  }

  private boolean hasClass(String name) {
    return !environment.getElementUtils().getAllTypeElements(name).isEmpty();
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
}
