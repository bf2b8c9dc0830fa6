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
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Precision;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.model.arch.TextTower;
import imgest.model.arch.Tower;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Runs a tower's recorded graph on DJL's ONNX Runtime engine. */
public final class CompiledRunner implements Runner {
  private final Model model;
  private final InputBuffers buffers = new InputBuffers();

  private CompiledRunner(Model model) {
    this.model = model;
  }

  /** For many batches, each on one core. The weights are repacked, once, for the processor. */
  public static Runner forImages(
      GraphCache cache, Tower tower, int width, int height, Precision precision) {
    int bits = precision == Precision.INT8 ? Cpu.weightBits() : GraphOps.UNQUANTISED;
    String name = "image-%sx%s-%sbit".formatted(width, height, bits);
    Consumer<Graph> recording = graph -> GraphOps.recordImages(graph, tower, width, height, bits);
    return load(cache, name, recording, 1, Map.of());
  }

  /**
   * For a soon first answer: all cores share one text, and read the weights where they are mapped.
   */
  public static Runner forText(GraphCache cache, TextTower tower, int threads) {
    Consumer<Graph> recording = graph -> GraphOps.recordText(graph, tower);
    return load(
        cache,
        "text",
        recording,
        threads,
        Map.of("session.disable_prepacking", "1", "session.intra_op.allow_spinning", "0"));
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
      GraphCache cache,
      String name,
      Consumer<Graph> recording,
      int threads,
      Map<String, String> settings) {
    Path graph = cache.find(name, recording);
    // The weights are checked on another thread while the graph loads, so a search need not wait.
    CompletableFuture<Boolean> intact =
        CompletableFuture.supplyAsync(
            () -> GraphCache.hasIntactWeights(graph, name),
            check -> new Thread(check, "imgest-graph-check").start());
    try {
      // The graph is recorded fused, and a search for further fusions takes longer than a query.
      Model model = open(graph, threads, false, settings);
      if (intact.join()) {
        return new CompiledRunner(model);
      }
      model.close();
    } catch (MalformedModelException | IOException e) {
      if (intact.join()) {
        throw cannotLoad(e);
      }
    }
    try {
      return new CompiledRunner(open(cache.replace(name, recording), threads, false, settings));
    } catch (MalformedModelException | IOException e) {
      throw cannotLoad(e);
    }
  }

  private static ImgestException cannotLoad(Exception error) {
    return new ImgestException(
        ErrorCode.MODEL_UNSUPPORTED,
        Message.of(
            "Cannot load the compiled model: %s. Use %s pytorch.",
            ImgestException.reason(requireNonNullElse(error.getCause(), error)), Setting.ENGINE),
        error);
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
