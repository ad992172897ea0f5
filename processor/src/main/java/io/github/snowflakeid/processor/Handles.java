package io.github.snowflakeid.processor;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PROTECTED;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.WildcardTypeName;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The part of a helper that fills what plain Java cannot: private and final fields, and those that
 * the entity's real class adds. It uses {@link Field}, since a VarHandle cannot write a final
 * field, and it lives in the helper, since a module may always reflect on itself.
 */
final class Handles {
  private static final TypeName ANY_CLASS =
      ParameterizedTypeName.get(
          ClassName.get(Class.class), WildcardTypeName.subtypeOf(Object.class));
  private static final TypeName GENERATORS =
      ParameterizedTypeName.get(Map.class, Field.class, String.class);
  private static final Map<String, Object> TYPES =
      Map.ofEntries(
          Map.entry("anyClass", ANY_CLASS),
          Map.entry("generators", GENERATORS),
          Map.entry("ids", Helper.IDS),
          Map.entry("annotation", ClassName.bestGuess(IdField.ANNOTATION)),
          Map.entry("failure", ClassName.get("io.github.snowflakeid", "SnowflakeIdException")),
          Map.entry("denied", IllegalAccessException.class),
          Map.entry("field", Field.class),
          Map.entry("linkedMap", LinkedHashMap.class),
          Map.entry("long", Long.class),
          Map.entry("map", Map.class),
          Map.entry("modifier", Modifier.class),
          Map.entry("module", Module.class),
          Map.entry("object", Object.class),
          Map.entry("set", Set.class),
          Map.entry("string", String.class),
          Map.entry("uuid", UUID.class));

  private static final String FILL =
      """
      for ($map:T.Entry<$field:T, $string:T> handle : HANDLES.get(entity.getClass()).entrySet()) {
        $field:T field = handle.getKey();
        try {
          $object:T old = fresh ? null : field.get(entity);
          $object:T id;
          if (field.getType() == $uuid:T.class) {
            id = $ids:T.orNext(($uuid:T) old, handle.getValue());
          } else if (field.getType() == $string:T.class) {
            id = $ids:T.orNext(($string:T) old, handle.getValue());
          } else {
            id = $ids:T.orNext(($long:T) old, handle.getValue());
          }
          if (!id.equals(old)) {
            field.set(entity, id);
          }
        } catch ($denied:T e) {
          throw new $failure:T(nameOf(field) + " cannot be written: " + e.getMessage(), e);
        }
      }
      """;

  private static final String LOOK_UP =
      """
      $anyClass:T parent = type.getSuperclass();
      $generators:T handles = parent == null ? new $linkedMap:T<>() : lookUp(parent);
      for ($field:T field : type.getDeclaredFields()) {
        $annotation:T id = field.getAnnotation($annotation:T.class);
        if (id != null$unlessDirect:L) {
          handles.put(open(field), id.value());
        }
      }
      return handles;
      """;

  private static final String OPEN =
      """
      if ($modifier:T.isStatic(field.getModifiers())
          || !$set:T.of(long.class, $long:T.class, $string:T.class, $uuid:T.class).contains(field.getType())) {
        throw new $failure:T(
            nameOf(field) + " cannot hold an ID. Make it a non-static long, Long, String or UUID.");
      }
      if (!field.trySetAccessible()) {
        $anyClass:T owner = field.getDeclaringClass();
        $module:T here = $helper:T.class.getModule();
        throw new $failure:T(
            nameOf(field) + " is in a closed package. Add \\"opens " + owner.getPackageName()
                + (here.isNamed() ? " to " + here.getName() : "") + ";\\" to " + owner.getModule() + ".");
      }
      return field;
      """;

  private Handles() {}

  /** Adds {@code fill(entity, fresh)}, which leaves out the fields that are named as direct. */
  static void addTo(TypeSpec.Builder helper, ClassName name, List<String> direct) {
    Map<String, Object> names = new LinkedHashMap<>(TYPES);
    names.put("helper", name);
    names.put("unlessDirect", direct.isEmpty() ? "" : " && !DIRECT.contains(nameOf(field))");
    if (!direct.isEmpty()) {
      CodeBlock list =
          direct.stream().map(field -> CodeBlock.of("$S", field)).collect(CodeBlock.joining(",$W"));
      helper.addField(
          constant(ParameterizedTypeName.get(Set.class, String.class), "DIRECT")
              .initializer("$T.of($L)", Set.class, list)
              .build());
    }
    helper
        .addField(cache())
        .addMethod(
            method("fill", TypeName.VOID, FILL, names)
                .addParameter(Object.class, "entity")
                .addParameter(boolean.class, "fresh")
                .build())
        .addMethod(
            method("lookUp", GENERATORS, LOOK_UP, names).addParameter(ANY_CLASS, "type").build())
        .addMethod(
            method("open", ClassName.get(Field.class), OPEN, names)
                .addParameter(Field.class, "field")
                .build())
        .addMethod(
            method("nameOf", ClassName.get(String.class), "", names)
                .addParameter(Field.class, "field")
                .addStatement(
                    "return field.getDeclaringClass().getName() + \".\" + field.getName()")
                .build());
  }

  private static FieldSpec cache() {
    TypeName type = ParameterizedTypeName.get(ClassName.get(ClassValue.class), GENERATORS);
    MethodSpec compute =
        MethodSpec.methodBuilder("computeValue")
            .addAnnotation(Override.class)
            .addModifiers(PROTECTED)
            .returns(GENERATORS)
            .addParameter(ANY_CLASS, "type")
            .addStatement("return lookUp(type)")
            .build();
    return constant(type, "HANDLES")
        .addJavadoc("For each class, the IDs that plain Java cannot reach and their generators.\n")
        .initializer(
            "$L", TypeSpec.anonymousClassBuilder("").superclass(type).addMethod(compute).build())
        .build();
  }

  private static FieldSpec.Builder constant(TypeName type, String name) {
    return FieldSpec.builder(type, name, PRIVATE, STATIC, FINAL);
  }

  private static MethodSpec.Builder method(
      String name, TypeName result, String body, Map<String, Object> names) {
    return MethodSpec.methodBuilder(name)
        .addModifiers(PRIVATE, STATIC)
        .returns(result)
        .addNamedCode(body, names);
  }
}
