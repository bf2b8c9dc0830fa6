package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.model.engine.Gpus;
import imgest.model.engine.OutOfDeviceMemory;
import imgest.model.engine.Processor;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The choice of devices, and the handling of their memory, with made-up GPUs. */
@Timeout(60)
class GpuTest {
  private static final Processor TURING = new Processor(0, false, () -> 1L << 34);
  private static final Processor AMPERE = new Processor(1, true, () -> 1L << 34);
  private static final Gpus TWO = new Gpus(List.of(TURING, AMPERE), "", false);
  private static final Gpus UNREACHABLE = new Gpus(List.of(), "no runtime", true);

  private final List<String> said = new CopyOnWriteArrayList<>();
  private final Listener listener =
      new Listener() {
        @Override
        public void notice(String message) {
          said.add(message);
        }

        @Override
        public void warning(String message) {
          said.add(message);
        }
      };

  private String select(String device, Gpus gpus, Optional<String> cpuOnly) {
    return DeviceChoice.parse(device).select(() -> gpus, cpuOnly, listener).stream()
        .map(Processor::name)
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "auto | GPU 0 GPU 1",
        "GPU | GPU 0 GPU 1",
        "cuda:1 | GPU 1",
        "gpu:1, 0,1 | GPU 1 GPU 0",
        "cpu | the CPU"
      })
  void takesWhatWasAskedFor(String device, String expected) {
    assertThat(select(device, TWO, Optional.empty())).isEqualTo(expected);
  }

  @Test
  void autoFallsBackWhereGpuFails() {
    assertThat(select("auto", TWO, Optional.of("--precision int8"))).isEqualTo("the CPU");
    assertThat(said).isEmpty();
    assertThat(select("auto", UNREACHABLE, Optional.empty())).isEqualTo("the CPU");
    assertThat(said).singleElement().asString().contains("goes unused: no runtime");

    assertThatThrownBy(() -> select("gpu", UNREACHABLE, Optional.empty()))
        .hasMessageContaining("no runtime");
    assertThatThrownBy(() -> select("gpu:2", TWO, Optional.empty()))
        .hasMessageContaining("finds 2");
    assertThatThrownBy(() -> select("gpu", TWO, Optional.of("--engine onnx")))
        .hasMessageContaining("--engine onnx runs only on the CPU");
  }

  private record Numbered(int number) implements Encoder.Input {}

  /** Holds so many pictures at once, over all its callers, and gives each its number back. */
  private static class FakeGpu extends ForwardingEncoder {
    final List<Integer> batches = new CopyOnWriteArrayList<>();
    private final Semaphore room;

    FakeGpu(int pictures) {
      super(null);
      this.room = new Semaphore(pictures);
    }

    @Override
    public String device() {
      return "GPU 0";
    }

    @Override
    public int batchSize() {
      return 16;
    }

    @Override
    public List<float[]> embed(List<Input> batch) {
      batches.add(batch.size());
      if (!room.tryAcquire(batch.size())) {
        throw new OutOfDeviceMemory(new RuntimeException("CUDA out of memory"));
      }
      Thread.yield();
      room.release(batch.size());
      return batch.stream().map(input -> new float[] {((Numbered) input).number()}).toList();
    }
  }

  private static void assertEmbedsInOrder(Encoder pool, int count) {
    List<Encoder.Input> inputs =
        IntStream.range(0, count).<Encoder.Input>mapToObj(Numbered::new).toList();
    assertThat(pool.embed(inputs))
        .extracting(vector -> (int) vector[0])
        .isEqualTo(IntStream.range(0, count).boxed().toList());
  }

  @Test
  void aBatchThatDoesNotFitIsHalvedForGood() {
    FakeGpu gpu = new FakeGpu(5);
    Encoder pool = new GpuPool(List.of(gpu), listener);

    assertEmbedsInOrder(pool, 16);
    assertEmbedsInOrder(pool, 6);

    assertThat(gpu.batches).containsExactly(16, 16, 8, 4, 4, 4, 4, 4, 2);
    assertThat(said).last().asString().contains("batches of 4");
  }

  @Test
  void aSmallBatchThatWasCrowdedOutDoesNotShrinkTheRest() {
    FakeGpu gpu =
        new FakeGpu(16) {
          @Override
          public List<float[]> embed(List<Input> batch) {
            if (batches.isEmpty()) {
              batches.add(batch.size());
              throw new OutOfDeviceMemory(new RuntimeException("CUDA out of memory"));
            }
            return super.embed(batch);
          }
        };
    Encoder pool = new GpuPool(List.of(gpu), listener);

    assertEmbedsInOrder(pool, 2);
    assertEmbedsInOrder(pool, 16);

    assertThat(gpu.batches).containsExactly(2, 2, 16);
  }

  @Test
  void twoCallersShareRoomForOnePicture() throws Exception {
    Encoder pool = new GpuPool(List.of(new FakeGpu(1)), listener);
    Runnable caller = () -> IntStream.range(0, 200).forEach(i -> assertEmbedsInOrder(pool, 7));

    CompletableFuture<Void> other = CompletableFuture.runAsync(caller);
    caller.run();
    other.get();
  }

  @Test
  void noRoomAtAllStopsTheRunAndBlamesNoFile() {
    assertThatThrownBy(() -> assertEmbedsInOrder(new GpuPool(List.of(new FakeGpu(0)), listener), 4))
        .isInstanceOfSatisfying(
            ImgestException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.MODEL_UNSUPPORTED))
        .hasMessageContainingAll("GPU 0", "out of memory");
  }

  @Test
  void everyGpuGetsTwoBatchesAtOnce() throws Exception {
    Phaser meeting = new Phaser(4);
    Supplier<FakeGpu> waiting =
        () ->
            new FakeGpu(100) {
              @Override
              public List<float[]> embed(List<Input> batch) {
                meeting.arriveAndAwaitAdvance();
                return super.embed(batch);
              }
            };
    List<FakeGpu> gpus = List.of(waiting.get(), waiting.get());
    Encoder pool = new GpuPool(List.copyOf(gpus), listener);
    ExecutorService callers = Executors.newCachedThreadPool();

    for (Future<Object> call :
        callers.invokeAll(
            Collections.nCopies(
                pool.concurrency(), Executors.callable(() -> assertEmbedsInOrder(pool, 3))))) {
      call.get();
    }

    callers.shutdown();
    assertThat(gpus).allSatisfy(gpu -> assertThat(gpu.batches).containsExactly(3, 3));
  }
}
