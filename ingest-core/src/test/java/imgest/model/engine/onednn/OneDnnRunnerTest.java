package imgest.model.engine.onednn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import imgest.api.Listener;
import imgest.api.Precision;
import imgest.io.Sha256;
import imgest.model.TinyTower;
import imgest.model.engine.CompiledCache;
import imgest.model.engine.EagerEngine;
import imgest.model.engine.Processor;
import imgest.model.engine.Runner;
import imgest.row.Vectors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each arithmetic is tested where the CPU has its instructions, and is skipped elsewhere. */
class OneDnnRunnerTest {
  @TempDir Path folder;

  @BeforeAll
  static void load() {
    assumeTrue(OneDnn.isOffered());
    assertThat(OneDnn.obstacle()).isEmpty();
  }

  private CompiledCache cache() {
    return new CompiledCache(folder, "", Listener.SILENT);
  }

  private Runner int8(TinyTower tiny, Arithmetic arithmetic) {
    return OneDnnRunner.inInt8(cache(), tiny.name(), tiny.tower(), arithmetic);
  }

  private static void assertAgrees(TinyTower tiny, Runner runner, double cosine) {
    List<float[]> actual = tiny.vectorsFrom(runner);
    List<float[]> expected =
        tiny.vectorsFrom(EagerEngine.runnerOf(tiny.tower(), Processor.CPU, Precision.FP32));
    for (int i = 0; i < expected.size(); i++) {
      assertThat(Vectors.cosine(actual.get(i), expected.get(i)))
          .as(tiny.name())
          .isGreaterThan(cosine);
    }
  }

  @ParameterizedTest
  @MethodSource("imgest.model.TinyTower#all")
  void fp32AgreesWithPyTorch(TinyTower tiny) {
    assertAgrees(tiny, OneDnnRunner.of(cache(), "", tiny.tower(), Precision.FP32), 0.999999);
  }

  @ParameterizedTest
  @EnumSource
  void int8AgreesWithPyTorch(Arithmetic arithmetic) {
    assumeTrue(arithmetic.runsHere());
    for (TinyTower tiny : TinyTower.all()) {
      assertAgrees(tiny, int8(tiny, arithmetic), 0.99);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aVectorDoesNotDependOnItsBatch(Arithmetic arithmetic) {
    assumeTrue(arithmetic.runsHere());
    for (TinyTower tiny : TinyTower.all()) {
      try (Runner runner = int8(tiny, arithmetic)) {
        float[] together = runner.run(tiny.inputs(), tiny.shape());
        float[] last = runner.run(tiny.inputs().subList(2, 3), tiny.shape());

        assertThat(Arrays.copyOfRange(together, 2 * last.length, together.length))
            .as(tiny.name())
            .containsExactly(last, within(1e-4f));
      }
    }
  }

  /** Users' caches would otherwise go on serving weights in the old layout. */
  @Test
  void changedLayersNeedANewRecipe() throws IOException {
    ByteArrayOutputStream compiled = new ByteArrayOutputStream();
    for (Arithmetic arithmetic : Arithmetic.values()) {
      for (TinyTower tiny : TinyTower.all()) {
        Parameters.compile(tiny.tower().folded().layers(), arithmetic, compiled);
      }
    }

    assertThat(CompiledCache.RECIPE + " " + Sha256.hex(compiled.toByteArray()).substring(0, 12))
        .isEqualTo("6 dc62335399ec");
  }

  @Test
  void threadsShareOneRunner() {
    TinyTower tiny = TinyTower.all().get(0);
    Runner runner = int8(tiny, Arithmetic.ofThisCpu());
    float[] alone = runner.run(tiny.inputs(), tiny.shape());

    List<float[]> results =
        IntStream.range(0, 200)
            .parallel()
            .mapToObj(i -> runner.run(tiny.inputs(), tiny.shape()))
            .toList();

    assertThat(results).allSatisfy(result -> assertThat(result).isEqualTo(alone));
    runner.close();
    assertThatIllegalStateException().isThrownBy(() -> runner.run(tiny.inputs(), tiny.shape()));
  }

  /** There are more shapes here than a workspace keeps primitives for. */
  @Test
  void textsOfEveryLengthLeaveTheFirstUnchanged() {
    TinyTower tiny = TinyTower.all().get(1);
    int width = tiny.tower().width();
    try (Runner runner = int8(tiny, Arithmetic.ofThisCpu())) {
      float[] first = runner.run(tiny.inputs(), tiny.shape());
      for (int tokens = 2; tokens <= 77; tokens++) {
        for (int size = 1; size <= 4; size++) {
          runner.run(Collections.nCopies(size, new float[tokens * width]), tokens, width);
        }
      }

      assertThat(runner.run(tiny.inputs(), tiny.shape())).isEqualTo(first);
    }
  }
}
