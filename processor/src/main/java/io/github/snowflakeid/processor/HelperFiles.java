package io.github.snowflakeid.processor;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;
import javax.tools.StandardLocation;

/** Writes helpers, and tells a name that is taken from a helper that an earlier build left. */
final class HelperFiles {
  private final Filer filer;
  private final Types types;
  private final Map<String, String> entityByHelper = new HashMap<>();

  HelperFiles(ProcessingEnvironment environment) {
    filer = environment.getFiler();
    types = environment.getTypeUtils();
  }

  /** Writes a helper, or returns why it cannot. */
  Optional<String> write(HelperWriter helper, Predicate<TypeElement> isBeingCompiled) {
    String entity = Model.shortName(helper.entity());
    String subject = "The helper for " + entity + " is named " + helper.name().simpleName();
    TypeElement existing = helper.namesake();
    String rival = entityByHelper.putIfAbsent(helper.name().canonicalName(), entity);
    if (rival == null && existing != null && isHelper(existing)) {
      rival = otherEntityOf(existing, helper.entity()).orElse(null);
    }
    if (rival != null) {
      return Optional.of(subject + ", and so is the one for " + rival + ". Rename either class.");
    }
    if (existing != null && !isHelper(existing)) {
      return Optional.of(
          subject
              + ", but that name is taken in its package. Rename that class or "
              + entity
              + ".");
    }
    String source = helper.source();
    if (existing != null && isBeingCompiled.test(existing)) {
      // The compiler does not let a processor replace one of its input files.
      return isOnDisk(helper, source)
          ? Optional.empty()
          : Optional.of(
              subject
                  + ", but that name is taken by a source file. If an earlier build left it, delete"
                  + " it and keep generated files out of the sources (javac -s). Otherwise rename"
                  + " it.");
    }
    try (Writer out =
        filer.createSourceFile(helper.name().canonicalName(), helper.entity()).openWriter()) {
      out.write(source);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          subject
              + ", but cannot be written: "
              + e.getMessage()
              + ". If another processor uses that name, rename "
              + entity
              + ".");
    }
  }

  /** A class file keeps no comment that says who wrote it, so a helper is known by its shape. */
  private static boolean isHelper(TypeElement type) {
    Set<String> members =
        type.getEnclosedElements().stream()
            .filter(member -> !Model.has(member, Modifier.PRIVATE))
            .filter(member -> member.getKind() != ElementKind.STATIC_INIT)
            .map(HelperFiles::shapeOf)
            .collect(toSet());
    return Model.has(type, Modifier.FINAL) && members.equals(Set.of("assign", "reassign"));
  }

  private static String shapeOf(Element member) {
    return member instanceof ExecutableElement method
            && method.getParameters().size() == 1
            && Model.has(method, Modifier.STATIC)
        ? method.getSimpleName().toString()
        : "";
  }

  /** Returns the class that a compiled helper serves, if that is another one and still exists. */
  private Optional<String> otherEntityOf(TypeElement helper, TypeElement entity) {
    return ElementFilter.methodsIn(helper.getEnclosedElements()).stream()
        .filter(method -> !Model.has(method, Modifier.PRIVATE))
        .<TypeMirror>map(method -> types.erasure(method.getReturnType()))
        .filter(served -> served.getKind() == TypeKind.DECLARED)
        .map(Model::classOf)
        .filter(served -> !served.equals(entity) && !AnnotatedField.allOf(served).isEmpty())
        .filter(served -> HelperWriter.nameFor(served).equals(HelperWriter.nameFor(entity)))
        .map(Model::shortName)
        .findFirst();
  }

  private boolean isOnDisk(HelperWriter helper, String source) {
    try {
      return source.contentEquals(
          filer
              .getResource(
                  StandardLocation.SOURCE_OUTPUT,
                  helper.name().packageName(),
                  helper.name().simpleName() + ".java")
              .getCharContent(true));
    } catch (IOException absent) {
      return false;
    }
  }
}
