package io.github.snowflakeid.agent.weaver;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Replaces a constructor's body with {@code throw new SnowflakeIdException(reason)}. Its
 * annotations and parameter names stay, so a framework still finds it and meets the reason.
 */
final class ThrowingConstructor extends MethodVisitor implements Opcodes {
  private static final String EXCEPTION = "io/github/snowflakeid/SnowflakeIdException";

  private final String descriptor;
  private final String reason;

  private ThrowingConstructor(MethodVisitor next, String descriptor, String reason) {
    super(ASM9, next);
    this.descriptor = descriptor;
    this.reason = reason;
  }

  /** Its return type spares the verifier from loading this class along with the weaver. */
  static MethodVisitor around(MethodVisitor next, String descriptor, String reason) {
    return new ThrowingConstructor(next, descriptor, reason);
  }

  @Override
  public void visitCode() {
    super.visitCode();
    super.visitTypeInsn(NEW, EXCEPTION);
    super.visitInsn(DUP);
    super.visitLdcInsn(reason);
    super.visitMethodInsn(INVOKESPECIAL, EXCEPTION, "<init>", "(Ljava/lang/String;)V", false);
    super.visitInsn(ATHROW);
    super.visitMaxs(3, Type.getArgumentsAndReturnSizes(descriptor) >> 2);
    super.visitEnd();
    mv = null; // The old body goes nowhere.
  }
}
