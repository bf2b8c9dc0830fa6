package imgest.model.engine;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TensorShapeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.ByteString;
import imgest.model.arch.Weight;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An ONNX graph being written. Large constants go straight to a file beside it, for mapping. */
final class Graph {
  /** Marks the operators that ONNX Runtime adds to the standard. */
  static final String FUSED = "com.microsoft.";

  private static final int OPSET = 17;
  private static final int IR_VERSION = 8;
  private static final int PAGE = 4096;
  private static final int INLINE_BYTES = 4 << 10;

  private final GraphProto.Builder graph = GraphProto.newBuilder().setName("tower");
  private final Map<List<Long>, String> integerLists = new HashMap<>();
  private final String weightsName;
  private final OutputStream weights;
  private long weightsSize;

  Graph(String weightsName, OutputStream weights) {
    this.weightsName = weightsName;
    this.weights = weights;
  }

  /** A size of -1 is free. */
  String input(long... shape) {
    ValueInfoProto.Builder input = floatTensor(graph.addInputBuilder(), "input");
    TensorShapeProto.Builder sizes =
        input.getTypeBuilder().getTensorTypeBuilder().getShapeBuilder();
    for (long size : shape) {
      sizes.addDim(
          size < 0
              ? TensorShapeProto.Dimension.newBuilder().setDimParam("free")
              : TensorShapeProto.Dimension.newBuilder().setDimValue(size));
    }
    return input.getName();
  }

  void output(String value) {
    floatTensor(graph.addOutputBuilder(), value);
  }

  private static ValueInfoProto.Builder floatTensor(ValueInfoProto.Builder value, String name) {
    value
        .setName(name)
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .setElemType(TensorProto.DataType.FLOAT_VALUE);
    return value;
  }

  /** Returns the name of the result. An empty name leaves an optional input out. */
  String apply(String operator, String... inputs) {
    return apply(operator, Map.of(), inputs);
  }

  /** Attributes are integers, lists of them, or floats. */
  String apply(String operator, Map<String, Object> attributes, String... inputs) {
    String result = "v" + graph.getNodeCount();
    int dot = operator.lastIndexOf('.');
    NodeProto.Builder node =
        graph
            .addNodeBuilder()
            .setDomain(operator.substring(0, Math.max(0, dot)))
            .setOpType(operator.substring(dot + 1))
            .addAllInput(List.of(inputs))
            .addOutput(result);
    new TreeMap<>(attributes)
        .forEach((name, value) -> set(node.addAttributeBuilder().setName(name), value));
    return result;
  }

  private static void set(AttributeProto.Builder attribute, Object value) {
    if (value instanceof List<?> list) {
      attribute.setType(AttributeProto.AttributeType.INTS);
      list.forEach(item -> attribute.addInts(((Number) item).longValue()));
    } else if (value instanceof Float fraction) {
      attribute.setType(AttributeProto.AttributeType.FLOAT).setF(fraction);
    } else {
      attribute.setType(AttributeProto.AttributeType.INT).setI(((Number) value).longValue());
    }
  }

  String reshape(String value, long... shape) {
    return apply("Reshape", value, integers(shape));
  }

  String integers(long... values) {
    return integerLists.computeIfAbsent(
        Arrays.stream(values).boxed().toList(),
        list -> tensor(TensorProto.DataType.INT64, values.length).addAllInt64Data(list).getName());
  }

  /** Returns the name of the weight in fp32, with any shape of its size. */
  String weight(Weight weight, long... shape) {
    return constant(TensorProto.DataType.FLOAT, weight.fp32Bytes(), shape);
  }

  String floats(float[] values, long... shape) {
    ByteBuffer bytes =
        ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(values);
    return constant(TensorProto.DataType.FLOAT, bytes, shape);
  }

  String scalar(float value) {
    return floats(new float[] {value});
  }

  String signedBytes(byte[] values, long... shape) {
    return constant(TensorProto.DataType.INT8, ByteBuffer.wrap(values), shape);
  }

  String unsignedByte(int value) {
    return constant(TensorProto.DataType.UINT8, ByteBuffer.wrap(new byte[] {(byte) value}));
  }

  private String constant(TensorProto.DataType type, ByteBuffer bytes, long... shape) {
    TensorProto.Builder tensor = tensor(type, shape);
    if (bytes.remaining() <= INLINE_BYTES) {
      return tensor.setRawData(ByteString.copyFrom(bytes)).getName();
    }
    try {
      long offset = (weightsSize + PAGE - 1) / PAGE * PAGE;
      tensor.setDataLocation(TensorProto.DataLocation.EXTERNAL);
      tensor.addExternalDataBuilder().setKey("location").setValue(weightsName);
      tensor.addExternalDataBuilder().setKey("offset").setValue(Long.toString(offset));
      tensor.addExternalDataBuilder().setKey("length").setValue(Long.toString(bytes.remaining()));
      weights.write(new byte[(int) (offset - weightsSize)]);
      weightsSize = offset + bytes.remaining();
      Channels.newChannel(weights).write(bytes);
      return tensor.getName();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private TensorProto.Builder tensor(TensorProto.DataType type, long... shape) {
    String name = "c" + graph.getInitializerCount();
    return graph
        .addInitializerBuilder()
        .setName(name)
        .setDataType(type.getNumber())
        .addAllDims(Arrays.stream(shape).boxed().toList());
  }

  byte[] toBytes() {
    ModelProto.Builder model = ModelProto.newBuilder().setIrVersion(IR_VERSION).setGraph(graph);
    model.addOpsetImportBuilder().setDomain("").setVersion(OPSET);
    model.addOpsetImportBuilder().setDomain("com.microsoft").setVersion(1);
    return model.build().toByteArray();
  }
}
