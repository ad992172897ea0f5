package io.github.snowflakeid.agent.weaver;

import java.util.Iterator;
import java.util.List;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Writes the plans into a constructor. The added code has no branch and no variable, so the stack
 * map frames stay valid and no class is loaded to compute new ones.
 */
final class FillWriter extends MethodVisitor implements Opcodes {
  static final String IDS = "io/github/snowflakeid/runtime/Ids";
  static final String FILL = "fill";
  static final String LINKER = "io/github/snowflakeid/runtime/FillLinker";

  private static final String LINK_DESCRIPTOR =
      "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
          + "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)Ljava/lang/invoke/CallSite;";

  /** The slots for {@code this}, a long and a generator's name. */
  private static final int EXTRA_STACK = 4;

  private final Iterator<Step> sites;
  private final List<FillPlan> plans;
  private final boolean canonical;

  FillWriter(MethodVisitor next, ConstructorFlow flow, List<FillPlan> plans, boolean canonical) {
    super(ASM9, next);
    this.sites = flow.sites.iterator();
    this.plans = plans;
    this.canonical = canonical;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (canonical) {
      for (FillPlan plan : plans) {
        Type type = Type.getType(plan.field.descriptor);
        super.visitVarInsn(type.getOpcode(ILOAD), plan.field.slot);
        callFill(plan.field, 1);
        super.visitVarInsn(type.getOpcode(ISTORE), plan.field.slot);
      }
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    Step site = nextSite();
    for (FillPlan plan : plans) {
      if (plan.replaced.contains(site) && site.initialized) {
        read(plan.field);
        callFill(plan.field, 2);
      } else if (plan.replaced.contains(site)) {
        callFill(plan.field, 1);
      }
    }
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    Step site = nextSite();
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    for (FillPlan plan : plans) {
      if (plan.after.contains(site)) {
        fill(plan.field);
      }
    }
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    nextSite();
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == RETURN) {
      nextSite();
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + EXTRA_STACK, maxLocals);
  }

  /** Moves to the next site, and writes what is planned before it. */
  private Step nextSite() {
    Step site = sites.next();
    for (FillPlan plan : plans) {
      if (plan.before.contains(site)) {
        fill(plan.field);
      }
    }
    return site;
  }

  /** Writes {@code this.id = Ids.fill(this.id, generator)}. */
  private void fill(AnnotatedField field) {
    super.visitVarInsn(ALOAD, 0);
    read(field);
    callFill(field, 1);
    super.visitFieldInsn(PUTFIELD, field.owner, field.name, field.descriptor);
  }

  private void read(AnnotatedField field) {
    super.visitVarInsn(ALOAD, 0);
    super.visitFieldInsn(GETFIELD, field.owner, field.name, field.descriptor);
  }

  private void callFill(AnnotatedField field, int values) {
    String type = field.descriptor;
    if (field.isPlain()) {
      super.visitLdcInsn(field.generator);
      super.visitMethodInsn(
          INVOKESTATIC, IDS, FILL, "(" + type.repeat(values) + "Ljava/lang/String;)" + type, false);
    } else {
      super.visitInvokeDynamicInsn(
          FILL,
          "(" + type.repeat(values) + ")" + type,
          new Handle(H_INVOKESTATIC, LINKER, "link", LINK_DESCRIPTOR, false),
          field.name,
          field.generator,
          field.format);
    }
    // No compiler puts a NOP here, so ConstructorFlow can tell this call from one in the source.
    super.visitInsn(NOP);
  }
}
