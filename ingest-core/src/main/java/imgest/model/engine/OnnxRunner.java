package imgest.model.engine;

import static java.util.Objects.requireNonNullElse;

import ai.djl.Device;
import ai.djl.MalformedModelException;
import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.training.ParameterStore;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession.SessionOptions;
import imgest.api.Precision;
import imgest.model.arch.TextTower;
import imgest.model.arch.Tower;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs a tower's recorded graph on DJL's ONNX Runtime engine. */
public final class OnnxRunner implements Runner {
  private final Model model;
  private final InputBuffers buffers = new InputBuffers();

  private OnnxRunner(Model model) {
    this.model = model;
  }

  /** For many batches, each on one core. The weights are repacked, once, for the processor. */
  public static Runner forImages(
      CompiledCache cache, String name, Tower tower, int width, int height, Precision precision) {
    int bits = bits(precision);
    Consumer<Graph> recording = graph -> GraphOps.recordImages(graph, tower, width, height, bits);
    return load(cache, name + "-" + bits + "bit", recording, 1, Map.of());
  }

  /**
   * For a soon first answer: all cores share one batch, and read the weights where they are mapped.
   */
  public static Runner forText(
      CompiledCache cache, String name, TextTower tower, Precision precision, int threads) {
    int bits = bits(precision);
    return load(
        cache,
        name + "-" + bits + "bit",
        graph -> GraphOps.recordText(graph, tower, bits),
        threads,
        Map.of("session.disable_prepacking", "1", "session.intra_op.allow_spinning", "0"));
  }

  /** Names the kind of int8 graph that this CPU gets. */
  public static String int8Kernels() {
    return Cpu.weightBits() + "bit";
  }

  private static int bits(Precision precision) {
    return precision == Precision.INT8 ? Cpu.weightBits() : GraphOps.UNQUANTISED;
  }

  /** Loads the native library, which the first graph would otherwise wait for. */
  public static Engine engine() {
    Djl.configure();
    try {
      return Engine.getEngine("OnnxRuntime");
    } catch (EngineException | LinkageError e) {
      throw Djl.cannotLoad("ONNX Runtime", e);
    }
  }

  private static Runner load(
      CompiledCache cache,
      String name,
      Consumer<Graph> recording,
      int threads,
      Map<String, String> settings) {
    return cache.load(
        name,
        ".onnx",
        weights -> {
          Graph graph = new Graph(name + CompiledCache.WEIGHTS, weights);
          recording.accept(graph);
          return graph.toBytes();
        },
        (graph, weights) -> {
          try {
            // It is recorded fused, and a search for further fusions takes longer than a query.
            return new OnnxRunner(open(graph, threads, false, settings));
          } catch (MalformedModelException e) {
            throw new IOException(requireNonNullElse(e.getCause(), e));
          }
        });
  }

  static Model open(Path graph, int threads, boolean optimise, Map<String, String> settings)
      throws IOException, MalformedModelException {
    Model model = engine().newModel("tower", Device.cpu());
    try (SessionOptions options = new SessionOptions()) {
      options.setIntraOpNumThreads(threads);
      options.setOptimizationLevel(
          optimise ? SessionOptions.OptLevel.ALL_OPT : SessionOptions.OptLevel.NO_OPT);
      options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        options.addConfigEntry(setting.getKey(), setting.getValue());
      }
      model.load(graph, null, Map.of("sessionOptions", options));
      return model;
    } catch (OrtException e) {
      model.close();
      throw new MalformedModelException("its options are refused", e);
    } catch (IOException | MalformedModelException e) {
      model.close();
      throw e;
    }
  }

  @Override
  public float[] run(List<float[]> batch, long... itemShape) {
    return buffers.with(
        batch,
        input -> {
          try (NDManager call = model.getNDManager().newSubManager()) {
            NDArray tensor =
                call.create(input, new Shape(batch.size()).add(itemShape), DataType.FLOAT32);
            return model
                .getBlock()
                .forward(new ParameterStore(call, false), new NDList(tensor), false)
                .head()
                .toFloatArray();
          }
        });
  }

  @Override
  public void close() {
    model.close();
  }
}
