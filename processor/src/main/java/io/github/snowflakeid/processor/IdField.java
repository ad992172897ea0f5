package io.github.snowflakeid.processor;

import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

/** A field that carries {@code @SnowflakeId}, whether or not it may. */
record IdField(TypeElement owner, VariableElement element, AnnotationMirror annotation) {
  static final String ANNOTATION = "io.github.snowflakeid.SnowflakeId";

  enum Type {
    PRIMITIVE,
    BOXED,
    STRING,
    UUID,
    UNRESOLVED,
    UNSUPPORTED
  }

  /** Returns a class's own and inherited fields, in the order that constructors fill them. */
  static List<IdField> allOf(TypeElement type) {
    List<IdField> all = new ArrayList<>();
    for (TypeElement owner : Model.lineage(type)) {
      List<IdField> own = new ArrayList<>();
      for (VariableElement field : ElementFilter.fieldsIn(owner.getEnclosedElements())) {
        Model.annotation(field, ANNOTATION).ifPresent(a -> own.add(new IdField(owner, field, a)));
      }
      all.addAll(0, own);
    }
    return all;
  }

  String name() {
    return element.getSimpleName().toString();
  }

  /** Returns {@code Order.id}, for messages. */
  String label() {
    return Model.shortName(owner) + "." + name();
  }

  Type type() {
    return switch (element.asType().getKind()) {
      case LONG -> Type.PRIMITIVE;
      case ERROR -> Type.UNRESOLVED;
      case DECLARED ->
          switch (Model.nameOf(element.asType())) {
            case "java.lang.Long" -> Type.BOXED;
            case "java.lang.String" -> Type.STRING;
            case "java.util.UUID" -> Type.UUID;
            default -> Type.UNSUPPORTED;
          };
      default -> Type.UNSUPPORTED;
    };
  }

  /** Returns the generator's name as it is written. */
  String generator() {
    AnnotationValue value = Model.member(annotation, "value");
    return value == null ? "" : value.getValue().toString();
  }

  boolean isDeferred() {
    AnnotationValue value = Model.member(annotation, "deferred");
    return value != null && value.getValue() instanceof Boolean deferred && deferred;
  }

  boolean isResolved() {
    // javac prints a constant that it cannot find as <error>, and that very text in quotes.
    AnnotationValue value = Model.member(annotation, "value");
    return element.asType().getKind() != TypeKind.ERROR
        && (value == null || !value.toString().equals("<error>"));
  }

  /** Whether the field has one of these annotations, or its getter does, as JPA allows. */
  boolean isMarked(String... annotations) {
    List<Element> places = new ArrayList<>(List.of(element));
    for (var method : ElementFilter.methodsIn(owner.getEnclosedElements())) {
      if (method.getSimpleName().toString().equalsIgnoreCase("get" + name())) {
        places.add(method);
      }
    }
    return places.stream().anyMatch(place -> Model.annotation(place, annotations).isPresent());
  }
}
