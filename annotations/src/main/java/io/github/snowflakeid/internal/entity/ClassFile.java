package io.github.snowflakeid.internal.entity;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a class's file says and reflection does not. A class with no file says nothing. */
final class ClassFile {
  // The tags of the constant pool (JVMS 4.4).
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int STRING = 8;
  private static final int METHOD = 10;
  private static final int METHOD_HANDLE = 15;
  private static final int METHOD_TYPE = 16;

  private String[] texts = {};
  private final Set<String> methods = new HashSet<>();
  private final Set<String> constantFields = new HashSet<>();

  private ClassFile() {}

  static ClassFile of(Class<?> type) {
    ClassFile file = new ClassFile();
    try (InputStream bytes =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      if (bytes != null) {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.readAllBytes()));
        file.readConstantPool(in);
        file.readFields(in);
      }
      return file;
    } catch (IOException | IndexOutOfBoundsException unreadable) {
      return new ClassFile();
    }
  }

  boolean mentions(String text) {
    return Arrays.asList(texts).contains(text);
  }

  boolean calls(String className, String method) {
    return methods.contains(className.replace('.', '/') + "." + method);
  }

  /** Kotlin marks {@code val id: Long = 0} as a constant too, but reads it from the field. */
  boolean isConstant(String field) {
    return constantFields.contains(field) && !mentions("Lkotlin/Metadata;");
  }

  private void readConstantPool(DataInputStream in) throws IOException {
    in.skipNBytes(8); // The magic number and the version.
    texts = new String[in.readUnsignedShort()];
    int[] first = new int[texts.length];
    int[] second = new int[texts.length];
    List<Integer> methodEntries = new ArrayList<>();
    for (int i = 1; i < texts.length; i++) {
      int tag = in.readUnsignedByte();
      switch (tag) {
        case UTF8 -> texts[i] = in.readUTF();
        case CLASS, STRING, METHOD_TYPE -> first[i] = in.readUnsignedShort();
        case METHOD_HANDLE -> in.skipNBytes(3);
        case LONG, DOUBLE -> {
          in.skipNBytes(8);
          i++; // These take two places.
        }
        default -> {
          first[i] = in.readUnsignedShort();
          second[i] = in.readUnsignedShort();
        }
      }
      if (tag == METHOD) {
        methodEntries.add(i);
      }
    }
    for (int i : methodEntries) {
      methods.add(texts[first[first[i]]] + "." + texts[first[second[i]]]);
    }
  }

  private void readFields(DataInputStream in) throws IOException {
    in.skipNBytes(6); // The access flags, the class and its superclass.
    in.skipNBytes(2L * in.readUnsignedShort()); // The interfaces.
    for (int fields = in.readUnsignedShort(); fields > 0; fields--) {
      in.skipNBytes(2); // The access flags.
      String name = texts[in.readUnsignedShort()];
      in.skipNBytes(2); // The descriptor.
      for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
        if ("ConstantValue".equals(texts[in.readUnsignedShort()])) {
          constantFields.add(name);
        }
        in.skipNBytes(in.readInt());
      }
    }
  }
}
