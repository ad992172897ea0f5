package io.github.snowflakeid.processor;

import java.util.List;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** The value that a type holds as an ID, itself or wrapped: the core's IdType for source code. */
enum ValueType {
  LONG,
  STRING,
  UUID,

  /** The compiler reports this itself. */
  UNRESOLVED,

  /** The type cannot hold an ID. */
  NONE;

  static ValueType of(TypeMirror type) {
    ValueType plain = ofPlain(type);
    return plain == NONE && type.getKind() == TypeKind.DECLARED
        ? wrappedBy(Model.classOf(type))
        : plain;
  }

  /** As {@link #of}, but a typed ID gives {@link #NONE}. */
  static ValueType ofPlain(TypeMirror type) {
    return switch (type.getKind()) {
      case LONG -> LONG;
      case ERROR -> UNRESOLVED;
      case DECLARED ->
          switch (Model.nameOf(type)) {
            case "java.lang.Long" -> LONG;
            case "java.lang.String" -> STRING;
            case "java.util.UUID" -> UUID;
            default -> NONE;
          };
      default -> NONE;
    };
  }

  /** Returns what a typed ID wraps, and {@link #NONE} for any other class. */
  static ValueType wrappedBy(TypeElement type) {
    boolean inner =
        type.getNestingKind() != NestingKind.TOP_LEVEL && !Model.has(type, Modifier.STATIC);
    if ((type.getKind() != ElementKind.CLASS && type.getKind() != ElementKind.RECORD)
        || inner
        || Model.has(type, Modifier.ABSTRACT)
        || type.getQualifiedName().toString().startsWith("java.")) {
      return NONE;
    }
    List<VariableElement> fields =
        Model.lineage(type).stream()
            .flatMap(owner -> ElementFilter.fieldsIn(owner.getEnclosedElements()).stream())
            .filter(f -> !Model.has(f, Modifier.STATIC) && !Model.has(f, Modifier.TRANSIENT))
            .toList();
    ValueType value = fields.size() == 1 ? ofPlain(fields.get(0).asType()) : NONE;
    return hasConstructorFor(type, value) ? value : NONE;
  }

  /** A Kotlin value class has one that is synthetic, which the compiler does not show. */
  private static boolean hasConstructorFor(TypeElement type, ValueType value) {
    return Model.annotation(type, "kotlin.jvm.JvmInline").isPresent()
        || ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
            .map(constructor -> constructor.getParameters())
            .anyMatch(taken -> taken.size() == 1 && ofPlain(taken.get(0).asType()) == value);
  }
}
