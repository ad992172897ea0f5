package io.github.snowflakeid.agent.weaver;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;

/** Holds the analysis against what javac guarantees, over the JDK's own code. */
class ConstructorFlowTest {
  private int finalWrites;

  @Test
  void stacksBalanceAndFinalFieldsAreWrittenOnThis() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(URI.create("jrt:/java.base")))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        check(new ClassReader(Files.readAllBytes(file)));
      }
    }

    assertThat(finalWrites).isGreaterThan(1000);
  }

  private void check(ClassReader reader) {
    String owner = reader.getClassName();
    List<AnnotatedField> finals = new ArrayList<>();
    List<ConstructorFlow> voidMethods = new ArrayList<>();
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public FieldVisitor visitField(
              int access, String name, String descriptor, String signature, Object value) {
            if ((access & Opcodes.ACC_FINAL) != 0) {
              finals.add(new AnnotatedField(owner, name, descriptor, access, false, 0));
            }
            return null;
          }

          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            if (!descriptor.endsWith("V")
                || (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) {
              return null;
            }
            voidMethods.add(new ConstructorFlow(finals));
            return voidMethods.get(voidMethods.size() - 1);
          }
        },
        ClassReader.SKIP_DEBUG | ClassReader.EXPAND_FRAMES);
    for (ConstructorFlow flow : voidMethods) {
      flow.analyze();
      for (Step site : flow.sites) {
        if (site.opcode == Opcodes.RETURN && !owner.startsWith("java/lang/invoke/")) {
          assertThat(site.height).as(owner).isZero();
        } else if (site.target != null) {
          assertThat(site.writes(site.target)).as("%s", site.target).isTrue();
          finalWrites++;
        }
      }
    }
  }
}
