package imgest.testkit.doris.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Thrift's binary protocol, unframed, with a struct as a map from field id to value. Doris's
 * generated classes are not used: the connectors hold classes of the same names, bound to a shaded
 * Thrift, and on a shared class path one copy would break the other.
 */
final class Thrift {
  static final int CALL = 1;
  static final int REPLY = 2;
  static final int EXCEPTION = 3;

  private static final int VERSION = 0x8001_0000;
  private static final int STOP = 0;
  private static final int BOOL = 2;
  private static final int I16 = 6;
  private static final int I32 = 8;
  private static final int I64 = 10;
  private static final int STRING = 11;
  private static final int STRUCT = 12;
  private static final int MAP = 13;
  private static final int LIST = 15;

  private Thrift() {}

  /** A call's body holds its arguments; a reply's holds the result as field 0. */
  record Message(String method, int kind, int sequence, Map<?, ?> body) {}

  static Message read(DataInputStream in) throws IOException {
    int header = in.readInt();
    if ((header & 0xffff_0000) != VERSION) {
      throw new IOException("Not a Thrift message");
    }
    return new Message(readString(in), header & 0xff, in.readInt(), readStruct(in));
  }

  static void write(Message message, DataOutputStream out) throws IOException {
    out.writeInt(VERSION | message.kind());
    writeValue(message.method(), out);
    out.writeInt(message.sequence());
    writeValue(message.body(), out);
    out.flush();
  }

  private static Object readValue(int type, DataInputStream in) throws IOException {
    return switch (type) {
      case BOOL -> in.readBoolean();
      case I16 -> in.readShort();
      case I32 -> in.readInt();
      case I64 -> in.readLong();
      case STRING -> readString(in);
      case STRUCT -> readStruct(in);
      case MAP -> readElements(in, in.readByte(), in.readByte());
      case LIST -> readElements(in, in.readByte());
      default -> throw new IOException("No scan request holds the Thrift type " + type);
    };
  }

  private static Map<Integer, Object> readStruct(DataInputStream in) throws IOException {
    Map<Integer, Object> fields = new HashMap<>();
    for (int type = in.readByte(); type != STOP; type = in.readByte()) {
      fields.put((int) in.readShort(), readValue(type, in));
    }
    return fields;
  }

  /** Reads a list, or a map as its keys and values in turn. */
  private static List<Object> readElements(DataInputStream in, int... types) throws IOException {
    List<Object> elements = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      for (int type : types) {
        elements.add(readValue(type, in));
      }
    }
    return elements;
  }

  private static String readString(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length < 0) {
      throw new IOException("A Thrift string cannot have the length " + length);
    }
    return new String(in.readNBytes(length), UTF_8);
  }

  private static void writeValue(Object value, DataOutputStream out) throws IOException {
    switch (typeOf(value)) {
      case BOOL -> out.writeBoolean((Boolean) value);
      case I32 -> out.writeInt((Integer) value);
      case I64 -> out.writeLong((Long) value);
      case STRUCT -> {
        for (Map.Entry<?, ?> field : ((Map<?, ?>) value).entrySet()) {
          out.writeByte(typeOf(field.getValue()));
          out.writeShort((Integer) field.getKey());
          writeValue(field.getValue(), out);
        }
        out.writeByte(STOP);
      }
      case LIST -> {
        List<?> elements = (List<?>) value;
        out.writeByte(elements.isEmpty() ? STRING : typeOf(elements.get(0)));
        out.writeInt(elements.size());
        for (Object element : elements) {
          writeValue(element, out);
        }
      }
      default -> {
        byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
        out.writeInt(bytes.length);
        out.write(bytes);
      }
    }
  }

  private static int typeOf(Object value) {
    if (value instanceof Boolean) {
      return BOOL;
    }
    if (value instanceof Number) {
      return value instanceof Long ? I64 : I32;
    }
    if (value instanceof Map) {
      return STRUCT;
    }
    return value instanceof List ? LIST : STRING;
  }
}
