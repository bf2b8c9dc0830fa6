package imgest.model.engine;

import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.jni.JniUtils;
import imgest.api.Precision;
import imgest.io.AddOn;
import imgest.model.arch.Computation;
import imgest.model.arch.Tower;
import imgest.model.arch.Weight;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * DJL's PyTorch engine on one processor. Calls from several threads share one copy of the weights.
 */
public final class EagerEngine implements AutoCloseable {
  private static final ThreadLocal<Integer> THREADS = ThreadLocal.withInitial(() -> 0);

  private final NDManager root;
  private final Kernels kernels;
  private final Precision products;
  private final Storage storage;
  private final int threads;
  private final Map<Resident, NDArray> weights = new ConcurrentHashMap<>();

  /** In which precision the matrices stay in memory. */
  public enum Storage {
    AS_COMPUTED,
    /** For a model that would not fit otherwise. Each is converted when it is used, if need be. */
    AS_PUBLISHED
  }

  /** Without a precision, it stays as published. */
  private record Resident(Weight weight, @Nullable Precision precision) {}

  /** The threads are those that each call uses. */
  public EagerEngine(Processor processor, Precision products, Storage storage, int threads) {
    this.root = pytorch().newBaseManager(processor.device());
    this.kernels = new Kernels(root);
    this.products = products;
    this.storage = storage;
    this.threads = threads;
  }

  static Engine pytorch() {
    AddOn.PYTORCH.require();
    Djl.configure();
    try {
      return Engine.getEngine("PyTorch");
    } catch (EngineException | LinkageError e) {
      throw Djl.cannotLoad("PyTorch", e);
    }
  }

  /** Sets how many threads the calling thread's operations use. */
  static void useThreads(int count) {
    if (THREADS.get() != count) {
      JniUtils.setNumThreads(count);
      THREADS.set(count);
    }
  }

  /** Returns the result, flattened. */
  public float[] run(Computation computation) {
    return run((call, ops) -> computation.on(ops));
  }

  private float[] run(BiFunction<NDManager, EagerOps, NDArray> forward) {
    useThreads(threads);
    try (NDManager call = root.newSubManager()) {
      NDArray output =
          forward.apply(
              call,
              new EagerOps(
                  call,
                  kernels,
                  weight -> resident(weight, Precision.FP32),
                  this::matrix,
                  products));
      return kernels.call("to_fp32", output).toFloatArray();
    } catch (EngineException e) {
      throw OutOfDeviceMemory.orAsItIs(e);
    }
  }

  /** Loads a tower into an engine of its own, on which each call uses one thread. */
  public static Runner runnerOf(Tower tower, Processor processor, Precision precision) {
    return new EagerEngine(processor, precision, Storage.AS_COMPUTED, 1).runnerOf(tower);
  }

  /** Closing the runner closes this engine. */
  private Runner runnerOf(Tower tower) {
    InputBuffers buffers = new InputBuffers();
    return new Runner() {
      @Override
      public float[] run(List<float[]> batch, long... itemShape) {
        Shape shape = new Shape(batch.size()).add(itemShape);
        return buffers.with(
            batch,
            input ->
                EagerEngine.this.run(
                    (call, ops) ->
                        tower.forward(ops, call.create(input, shape, DataType.FLOAT32))));
      }

      @Override
      public void close() {
        EagerEngine.this.close();
      }
    };
  }

  private NDArray matrix(Weight weight) {
    return resident(weight, storage == Storage.AS_COMPUTED ? products : null);
  }

  private NDArray resident(Weight weight, @Nullable Precision precision) {
    return weights.computeIfAbsent(new Resident(weight, precision), this::load);
  }

  /**
   * On the CPU PyTorch reads a direct buffer where it lies, so a weight that needs no conversion
   * stays mapped. A bf16 one is copied once, outside the heap: DJL has no such type, and
   * TorchScript cannot view a tensor as another.
   */
  private NDArray load(Resident resident) {
    Weight weight = resident.weight();
    DataType sameSize = weight.type() == Weight.Type.F32 ? DataType.FLOAT32 : DataType.FLOAT16;
    try (NDManager steps = root.newSubManager()) {
      NDArray array = steps.create(weight.bytes(), new Shape(weight.shape()), sameSize);
      if (weight.type() == Weight.Type.BF16) {
        array = kernels.call("reinterpret_as_bf16", array);
      }
      if (resident.precision() != null) {
        array = kernels.call("to_" + resident.precision(), array);
      }
      array.attach(root);
      return array;
    }
  }

  @Override
  public void close() {
    root.close();
  }
}
