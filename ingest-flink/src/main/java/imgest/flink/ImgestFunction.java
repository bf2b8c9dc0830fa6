package imgest.flink;

import static java.util.Objects.requireNonNull;

import imgest.bridge.Bridge;
import imgest.bridge.ImageFunctions;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.jspecify.annotations.Nullable;

/** Joins a function to the process's one encoder, and counts its files. */
public abstract class ImgestFunction extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  /** The functions of one operator share a metric group, which takes each name once. */
  private static final Map<MetricGroup, Map<String, Counter>> COUNTERS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private transient @Nullable ImageFunctions functions;
  private transient Map<String, Counter> counters = Map.of();

  @Override
  public void open(FunctionContext context) {
    functions =
        Bridge.adapt(
            ImageFunctions.class,
            Main.imgest().functions(name -> context.getJobParameter(name, "")));
    counters =
        COUNTERS.computeIfAbsent(
            context.getMetricGroup(),
            operator ->
                Stream.of(ImageFunctions.EMBEDDED, ImageFunctions.FAILED)
                    .collect(
                        Collectors.toMap(
                            name -> name, name -> operator.addGroup("imgest").counter(name))));
  }

  /** The planner asks this of each function that it meets, also in a view. */
  @Override
  public TypeInference getTypeInference(DataTypeFactory types) {
    FunctionUse.PLANNED.set(true);
    return super.getTypeInference(types);
  }

  /** A file may change, and the planner's machine need not have the model. */
  @Override
  public boolean isDeterministic() {
    return false;
  }

  ImageFunctions functions() {
    return requireNonNull(functions);
  }

  void count(String outcome) {
    requireNonNull(counters.get(outcome)).inc();
  }

  static Float @Nullable [] boxed(float @Nullable [] vector) {
    return vector == null
        ? null
        : IntStream.range(0, vector.length).mapToObj(i -> vector[i]).toArray(Float[]::new);
  }
}
