package imgest.model.engine.onednn;

import imgest.model.arch.Linear;
import imgest.model.arch.Weight;
import imgest.model.engine.x86.Panels;
import imgest.model.engine.x86.Tiling;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * A tower's weights, ready for the kernels and shared by the threads. Folded layers come from a
 * compiled file, and the rest from the checkpoint when they are first used.
 */
final class Parameters implements AutoCloseable {
  private final Map<Linear, Product> products =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final Map<Weight, NativeBuffer> constants =
      Collections.synchronizedMap(new IdentityHashMap<>());

  /** Writes the layers one after another, and returns their index: the size of each. */
  static byte[] compile(List<Linear> layers, Arithmetic arithmetic, OutputStream out)
      throws IOException {
    ByteBuffer index = ByteBuffer.allocate(layers.size() * Integer.BYTES);
    for (Linear layer : layers) {
      byte[] encoded = encode(layer, arithmetic).array();
      int padding = Math.floorMod(-encoded.length, NativeBuffer.ALIGNMENT);
      out.write(encoded);
      out.write(new byte[padding]);
      index.putInt(encoded.length + padding);
    }
    return index.array();
  }

  private static ByteBuffer encode(Linear layer, Arithmetic arithmetic) {
    NumberType type = arithmetic.of(layer);
    if (type != NumberType.INT8) {
      return FloatProduct.encode(layer, type);
    }
    Tiling tiling = arithmetic.tiling();
    return tiling == null
        ? Int8Product.encode(layer, arithmetic.weightBits())
        : Panels.pack(tiling, layer);
  }

  /** Maps what {@link #compile} wrote, for items of about this many tokens. */
  static Parameters open(
      List<Linear> layers, Arithmetic arithmetic, int tokens, Path indexFile, Path weights)
      throws IOException {
    Parameters parameters = new Parameters();
    ByteBuffer index = ByteBuffer.wrap(Files.readAllBytes(indexFile));
    Dnnl.ompSetNumThreads(1);
    try (FileChannel file = FileChannel.open(weights);
        Workspace space = new Workspace()) {
      long start = 0;
      for (Linear layer : layers) {
        int size = index.getInt();
        // The pages are brought in now, while a first query is still waiting for its tokenizer.
        NativeBuffer encoded =
            new NativeBuffer(file.map(FileChannel.MapMode.READ_ONLY, start, size).load());
        parameters.products.put(layer, decode(space, layer, arithmetic, encoded, tokens));
        start += size;
      }
    }
    return parameters;
  }

  private static Product decode(
      Workspace space, Linear layer, Arithmetic arithmetic, NativeBuffer encoded, int tokens) {
    NumberType type = arithmetic.of(layer);
    if (type != NumberType.INT8) {
      return FloatProduct.decode(space, layer, type, encoded, tokens);
    }
    Tiling tiling = arithmetic.tiling();
    return tiling == null
        ? new Int8Product(space, layer, encoded, tokens)
        : new AssembledProduct(tiling, layer, encoded);
  }

  Product product(Linear layer) {
    return products.computeIfAbsent(layer, FloatProduct::ofCheckpoint);
  }

  /** Returns the weight in fp32, as rows of this width. */
  Tensor constant(Weight weight, int width) {
    NativeBuffer values = constants.computeIfAbsent(weight, key -> NativeBuffer.of(key.toFloats()));
    return new Tensor(values, NumberType.FP32, weight.count() / width, width);
  }

  @Override
  public void close() {
    products.values().forEach(Product::close);
    products.clear();
    constants.clear();
  }
}
