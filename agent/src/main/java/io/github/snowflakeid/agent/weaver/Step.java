package io.github.snowflakeid.agent.weaver;

import static net.bytebuddy.jar.asm.Opcodes.ALOAD;
import static net.bytebuddy.jar.asm.Opcodes.ASTORE;
import static net.bytebuddy.jar.asm.Opcodes.DUP;
import static net.bytebuddy.jar.asm.Opcodes.DUP2_X2;
import static net.bytebuddy.jar.asm.Opcodes.ISTORE;
import static net.bytebuddy.jar.asm.Opcodes.SWAP;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One instruction of a constructor, with what holds on every path that leads to it. */
final class Step {
  final int opcode;

  /** The stack slots that it takes and leaves. */
  final int pops;

  final int pushes;
  final List<Step> successors = new ArrayList<>();
  final List<Step> handlers = new ArrayList<>();

  /** The local variable that it loads or stores. */
  int local;

  /** The annotated field that it writes, on any object. */
  @Nullable AnnotatedField target;

  boolean callsConstructor;

  boolean reached;

  /** Whether {@code super(...)} or {@code this(...)} has returned. */
  boolean initialized;

  /** The stack slots in use before it. */
  int height;

  /** The local variables and the stack slots that hold {@code this}. */
  private final BitSet locals = new BitSet();

  private final BitSet stack = new BitSet();

  Step(int opcode, int pops, int pushes) {
    this.opcode = opcode;
    this.pops = pops;
    this.pushes = pushes;
  }

  /** Makes this the first instruction. */
  void enter() {
    reached = true;
    locals.set(0);
  }

  boolean writes(AnnotatedField field) {
    return field.equals(target) && actsOnThis();
  }

  /** Whether it is {@code super(...)} or {@code this(...)}. */
  boolean initializes() {
    return callsConstructor && actsOnThis();
  }

  /** Whether {@code aload_0} gives {@code this} here. */
  boolean seesThis() {
    return locals.get(0);
  }

  /** Passes what holds after this instruction on, and returns whether that changed anything. */
  boolean propagate() {
    BitSet nextLocals = (BitSet) locals.clone();
    BitSet nextStack = stack.get(0, height - pops);
    if (opcode == ALOAD) {
      nextStack.set(height, locals.get(local));
    } else if (opcode >= ISTORE && opcode <= ASTORE) {
      nextLocals.clear(local, local + Math.max(1, pops));
      nextLocals.set(local, opcode == ASTORE && pops == 1 && actsOnThis());
    } else if (opcode >= DUP && opcode <= DUP2_X2) {
      int copied = pushes - pops;
      copy(height - copied, nextStack, height - pops, copied);
      copy(height - pops, nextStack, height - pops + copied, pops);
    } else if (opcode == SWAP) {
      copy(height - 1, nextStack, height - 2, 1);
      copy(height - 2, nextStack, height - 1, 1);
    }
    boolean changed = false;
    for (Step next : successors) {
      changed |=
          next.merge(nextLocals, nextStack, height - pops + pushes, initialized || initializes());
    }
    for (Step handler : handlers) {
      changed |= handler.merge(locals, new BitSet(), 1, initialized);
    }
    return changed;
  }

  private boolean actsOnThis() {
    return reached && stack.get(height - pops);
  }

  private void copy(int from, BitSet into, int to, int count) {
    for (int i = 0; i < count; i++) {
      into.set(to + i, stack.get(from + i));
    }
  }

  private boolean merge(BitSet newLocals, BitSet newStack, int newHeight, boolean newInitialized) {
    if (!reached) {
      reached = true;
      locals.or(newLocals);
      stack.or(newStack);
      height = newHeight;
      initialized = newInitialized;
      return true;
    }
    if (height != newHeight) {
      throw new IllegalArgumentException("two paths meet with different stacks");
    }
    int before = locals.cardinality() + stack.cardinality();
    locals.and(newLocals);
    stack.and(newStack);
    return before != locals.cardinality() + stack.cardinality();
  }
}
