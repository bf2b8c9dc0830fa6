package imgest.model.engine.x86;

import static imgest.model.engine.x86.Tiling.covering;

import imgest.model.arch.Linear;
import imgest.model.engine.Int8Matrix;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A layer's weights, packed at an address in the panels of a {@link Tiling}. Where the outputs do
 * not fill the last panel, it overlaps the one before it.
 */
public record Panels(Tiling tiling, long address, int inputs, int outputs) {
  public static ByteBuffer pack(Tiling tiling, Linear layer) {
    Sums sums = Sums.of(tiling);
    Int8Matrix matrix = sums.round(layer);
    float[] bias = layer.biasOrZeros();
    int inputs = layer.inputs();
    int columns = tiling.outputs();
    int panels = covering(layer.outputs(), columns);
    int size = tiling.panelBytes(inputs);
    ByteBuffer packed = ByteBuffer.allocate(panels * size).order(ByteOrder.LITTLE_ENDIAN);
    for (int panel = 0; panel < panels; panel++) {
      for (int column = 0; column < columns; column++) {
        int output = Math.min(panel * columns, layer.outputs() - columns) + column;
        int at = panel * size + column * Integer.BYTES;
        sums.pack(
            Arrays.copyOfRange(matrix.values(), output * inputs, (output + 1) * inputs),
            packed,
            at);
        packed.putFloat(at + size - 2 * tiling.lineBytes(), matrix.scales()[output]);
        packed.putFloat(at + size - tiling.lineBytes(), bias[output]);
      }
    }
    return packed;
  }

  /**
   * Writes the layer's outputs as padded rows.
   *
   * @param residual the address of the rows that are added to them, if the finish adds any
   */
  public void multiply(RoundedTokens input, Finish finish, long output, long residual) {
    int rowBytes = outputs * finish.outputBytes();
    int whole = outputs / tiling.outputs();
    ProductKernel.run(input, address, whole, finish, output, rowBytes, residual - output);
    if (outputs % tiling.outputs() != 0) {
      long last = address + (long) whole * tiling.panelBytes(inputs);
      long column = output + rowBytes - (long) tiling.outputs() * finish.outputBytes();
      ProductKernel.run(input, last, 1, finish, column, rowBytes, residual - output);
    }
  }
}
