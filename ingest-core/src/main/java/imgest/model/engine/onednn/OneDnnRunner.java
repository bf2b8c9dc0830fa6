package imgest.model.engine.onednn;

import imgest.api.Precision;
import imgest.model.arch.Folded;
import imgest.model.arch.Tower;
import imgest.model.engine.CompiledCache;
import imgest.model.engine.Runner;
import java.nio.FloatBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a tower on oneDNN. Each call computes on its own thread alone. */
public final class OneDnnRunner implements Runner {
  private final Tower tower;
  private final Parameters parameters;
  private final @Nullable Arithmetic arithmetic;
  private final Deque<Workspace> idle = new ArrayDeque<>();
  private int running;
  private boolean closed;

  private OneDnnRunner(Tower tower, Parameters parameters, @Nullable Arithmetic arithmetic) {
    this.tower = tower;
    this.parameters = parameters;
    this.arithmetic = arithmetic;
  }

  /**
   * Loads a tower. In fp32 it runs as it is, on the checkpoint's own weights. In int8 it runs
   * folded, on weights that are compiled once and kept under this name.
   */
  public static Runner of(CompiledCache cache, String name, Tower tower, Precision precision) {
    Optional<String> obstacle = OneDnn.obstacle();
    if (obstacle.isPresent()) {
      throw Dnnl.failure(obstacle.get());
    }
    return precision == Precision.INT8
        ? inInt8(cache, name, tower, Arithmetic.ofThisCpu())
        : new OneDnnRunner(tower, new Parameters(), null);
  }

  static Runner inInt8(CompiledCache cache, String name, Tower tower, Arithmetic arithmetic) {
    Folded folded = tower.folded();
    int tokens = (int) tower.tokens();
    return cache.load(
        name + "-" + arithmetic,
        ".layers",
        weights -> Parameters.compile(folded.layers(), arithmetic, weights),
        (index, weights) ->
            new OneDnnRunner(
                folded.tower(),
                Parameters.open(folded.layers(), arithmetic, tokens, index, weights),
                arithmetic));
  }

  @Override
  public float[] run(List<float[]> batch, long... itemShape) {
    Dnnl.ompSetNumThreads(1);
    Workspace space = borrow();
    try {
      int width = (int) itemShape[itemShape.length - 1];
      int tokens = batch.get(0).length / width;
      Tensor input = space.tensor(NumberType.FP32, batch.size() * tokens, width);
      FloatBuffer values = input.buffer().bytes().asFloatBuffer();
      batch.forEach(values::put);

      OneDnnOps ops = new OneDnnOps(space, parameters, arithmetic, batch.size());
      Tensor result = tower.forward(ops, new Value(tokens, input)).in(space, NumberType.FP32);
      float[] output = new float[result.rows() * result.width()];
      result.buffer().bytes().asFloatBuffer().get(output);
      return output;
    } finally {
      giveBack(space);
    }
  }

  private synchronized Workspace borrow() {
    if (closed) {
      throw new IllegalStateException("The model is closed");
    }
    Workspace space = idle.isEmpty() ? new Workspace() : idle.pop();
    running++;
    return space;
  }

  private synchronized void giveBack(Workspace space) {
    space.releaseAllBut(List.of());
    idle.push(space);
    running--;
    freeIfDone();
  }

  /** Frees the native memory, at once or when the last call that is under way has ended. */
  @Override
  public synchronized void close() {
    closed = true;
    freeIfDone();
  }

  private void freeIfDone() {
    if (closed && running == 0) {
      idle.forEach(Workspace::close);
      idle.clear();
      parameters.close();
    }
  }
}
