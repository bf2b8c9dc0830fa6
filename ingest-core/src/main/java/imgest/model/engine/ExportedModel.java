package imgest.model.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ai.djl.MalformedModelException;
import ai.djl.Model;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.jni.JniUtils;
import ai.djl.training.ParameterStore;
import imgest.api.ImgestException;
import imgest.model.arch.CheckpointException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ONNX or TorchScript file of unknown make. Its faults are the checkpoint's. */
public final class ExportedModel implements Runner {
  private final Path file;
  private final String output;
  private final int width;
  private final Model model;
  private final InputBuffers buffers = new InputBuffers();

  /** The output is a name or a position, or empty for the only one. */
  public ExportedModel(Path file, String output, int width, Processor processor) {
    this.file = file;
    this.output = output;
    this.width = width;
    try {
      this.model =
          isOnnx(file)
              ? OnnxRunner.open(file, 1, true, Map.of())
              : openTorchScript(file, processor);
    } catch (IOException | MalformedModelException | EngineException e) {
      throw fault(
          "cannot be loaded" + (isOnnx(file) ? "" : " as TorchScript, which torch.jit.save writes"),
          requireNonNullElse(e.getCause(), e));
    }
  }

  public static boolean isOnnx(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".onnx");
  }

  private static Model openTorchScript(Path file, Processor processor)
      throws IOException, MalformedModelException {
    Model model = EagerEngine.pytorch().newModel("own", processor.device());
    try {
      model.load(file, null, Map.of("mapLocation", "true"));
      return model;
    } catch (IOException | MalformedModelException | EngineException e) {
      model.close();
      throw e;
    }
  }

  @Override
  public float[] run(List<float[]> batch, long... itemShape) {
    Shape shape = new Shape(batch.size()).add(itemShape);
    return buffers.with(
        batch,
        input ->
            forward(batch.size(), call -> new NDList(call.create(input, shape, DataType.FLOAT32))));
  }

  /** TorchScript gets the ids and then the mask. An ONNX file's inputs are told apart by name. */
  public float[] runText(long[] ids, long @Nullable [] mask, boolean int32) {
    List<long[]> inputs = mask == null ? List.of(ids) : List.of(ids, mask);
    if (isOnnx(file)) {
      inputs =
          model.describeInput().keys().stream()
              .map(
                  name -> {
                    if (name.contains("mask") && mask == null) {
                      throw new CheckpointException(
                          file.getFileName() + " takes " + name + ", so it needs \"mask\": true");
                    }
                    return name.contains("mask")
                        ? requireNonNull(mask)
                        : name.contains("type") ? new long[ids.length] : ids;
                  })
              .toList();
    }
    List<long[]> ordered = inputs;
    Shape shape = new Shape(1, ids.length);
    return forward(
        1,
        call ->
            new NDList(
                ordered.stream()
                    .map(
                        values ->
                            int32
                                ? call.create(
                                    Arrays.stream(values).mapToInt(Math::toIntExact).toArray(),
                                    shape)
                                : call.create(values, shape))
                    .toList()));
  }

  private float[] forward(int items, Function<NDManager, NDList> inputs) {
    if (!isOnnx(file)) {
      EagerEngine.useThreads(1);
      // Profiling would slow the first calls of every thread, for next to no gain.
      JniUtils.setGraphExecutorOptimize(false);
    }
    try (NDManager call = model.getNDManager().newSubManager()) {
      NDArray chosen =
          choose(
              model.getBlock().forward(new ParameterStore(call, false), inputs.apply(call), false));
      if (chosen.size() != (long) items * width) {
        throw new CheckpointException(
            "%s gives %s for a batch of %s, but the dimension is %s"
                .formatted(file.getFileName(), chosen.getShape(), items, width));
      }
      if (chosen.getDataType() != DataType.FLOAT32) {
        throw new CheckpointException(
            file.getFileName() + " does not give float32; convert its output in the export");
      }
      return chosen.toFloatArray();
    } catch (EngineException e) {
      throw OutOfDeviceMemory.orAsItIs(e) instanceof OutOfDeviceMemory full
          ? full
          : fault("refuses its input", e);
    } catch (IllegalArgumentException e) {
      throw fault("refuses its input", e);
    }
  }

  private NDArray choose(NDList outputs) {
    for (int i = 0; i < outputs.size(); i++) {
      if (output.isEmpty()
          ? outputs.size() == 1
          : output.equals(outputs.get(i).getName()) || output.equals(String.valueOf(i))) {
        return outputs.get(i);
      }
    }
    String names =
        IntStream.range(0, outputs.size())
            .mapToObj(
                i ->
                    (requireNonNullElse(outputs.get(i).getName(), "").isEmpty()
                            ? String.valueOf(i)
                            : outputs.get(i).getName())
                        + " "
                        + outputs.get(i).getShape())
            .collect(Collectors.joining(", "));
    throw new CheckpointException(
        "\"output\" must name one of the outputs of %s: %s".formatted(file.getFileName(), names));
  }

  /** TorchScript puts its cause after a traceback, and PyTorch's C++ puts it before one. */
  private CheckpointException fault(String what, Throwable error) {
    List<String> lines =
        ImgestException.reason(error).lines().filter(line -> !line.isBlank()).toList();
    String cause =
        lines.stream()
            .filter(line -> line.startsWith("RuntimeError: "))
            .findFirst()
            .orElse(String.join(" ", lines.subList(0, Math.min(3, lines.size()))));
    return new CheckpointException(
        "%s %s (%.300s)".formatted(file.getFileName(), what, cause.replaceAll("\\s+", " ")));
  }

  @Override
  public void close() {
    model.close();
  }
}
