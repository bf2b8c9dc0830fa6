package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.Engine;
import imgest.api.Listener;
import imgest.api.Precision;
import imgest.model.engine.Processor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutesTest {
  private static final Processor CPU = new Processor(-1, false, () -> 0);
  private static final List<String> GATED = List.of("fp32", "bf16", "int8");

  private final List<String> warnings = new ArrayList<>();
  private final List<Engine> checked = new ArrayList<>();

  /**
   * The kernels are those of oneDNN, or "broken" if it does not load, or "arm" if there is none.
   */
  private record Cpu(String kernels) implements Routes.Machine {
    @Override
    public boolean offersOneDnn() {
      return !kernels.equals("arm");
    }

    @Override
    public Optional<String> oneDnnObstacle() {
      return Optional.of("too old").filter(reason -> kernels.matches("broken|arm"));
    }

    @Override
    public String int8Kernels(Engine engine) {
      if (engine == Engine.ONEDNN) {
        return kernels;
      }
      return kernels.matches("avx2|broken") ? "7bit" : "8bit";
    }
  }

  private Routes routes(String kernels, Engine engine, Precision precision) {
    Listener listener =
        new Listener() {
          @Override
          public void warning(String message) {
            warnings.add(message);
          }
        };
    return new Routes(new EncoderSettings(1, 0, engine, precision), new Cpu(kernels), listener);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # CPU,  engine,  precision, gate,      passes check, chosen,       checked
          avx2,   AUTO,    AUTO,      fp32 int8, '',           ONEDNN INT8,  ''
          avx2,   AUTO,    AUTO,      fp32,      ONEDNN,       ONEDNN INT8,  ONEDNN
          avx2,   AUTO,    AUTO,      fp32,      '',           ONNX FP32,    ONEDNN ONNX
          avx2,   AUTO,    INT8,      fp32,      '',           ONEDNN INT8,  ''
          avx2,   AUTO,    FP32,      fp32 int8, '',           ONNX FP32,    ''
          avx2,   AUTO,    BF16,      fp32,      '',           PYTORCH BF16, ''
          avx2,   ONNX,    AUTO,      fp32 int8, ONNX,         ONNX INT8,    ONNX
          avx2,   ONNX,    AUTO,      fp32 bf16, '',           ONNX FP32,    ONNX
          avx2,   ONEDNN,  AUTO,      fp32,      '',           ONEDNN FP32,  ONEDNN
          avx2,   PYTORCH, AUTO,      fp32 int8, '',           PYTORCH FP32, ''
          avx_vnni, AUTO,  AUTO,      fp32 int8, ONEDNN,       ONEDNN INT8,  ONEDNN
          avx512_vnni, AUTO, AUTO,    fp32 int8, '',           ONEDNN INT8,  ''
          avx512_bf16, AUTO, AUTO,    fp32 int8, '',           ONEDNN INT8,  ''
          amx,    AUTO,    AUTO,      fp32 int8, '',           ONEDNN INT8,  ''
          sse,    AUTO,    AUTO,      fp32 int8, ONEDNN,       ONEDNN INT8,  ONEDNN
          sse,    AUTO,    AUTO,      fp32 int8, ONNX,         ONNX INT8,    ONEDNN ONNX
          sse,    AUTO,    INT8,      fp32 int8, '',           ONNX INT8,    ONEDNN
          sse,    ONEDNN,  INT8,      fp32,      '',           ONEDNN INT8,  ''
          arm,    AUTO,    AUTO,      fp32 int8, ONNX,         ONNX INT8,    ONNX
          broken, ONEDNN,  AUTO,      fp32 int8, '',           ONEDNN FP32,  ''
          """)
  void int8NeedsTheGateOnKernelsThatHaveRunOrElseTheCheck(
      String cpu,
      Engine engine,
      Precision precision,
      String gate,
      String passes,
      String chosen,
      String expectedChecks) {
    Route route =
        routes(cpu, engine, precision)
            .forImages(
                CPU,
                List.of(gate.split(" ")),
                tried -> checked.add(tried.engine()) && passes.equals(tried.engine().name()));

    assertThat(route.engine().name() + " " + route.precision().name()).isEqualTo(chosen);
    assertThat(String.join(" ", checked.stream().map(Engine::name).toList()))
        .isEqualTo(expectedChecks);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aLibraryThatDoesNotLoadCostsOneLine() {
    Routes routes = routes("broken", Engine.AUTO, Precision.AUTO);

    assertThat(routes.forImages(CPU, GATED, route -> true))
        .isEqualTo(routes.forTexts(GATED, route -> true))
        .isEqualTo(new Route(Engine.ONNX, Precision.INT8));
    assertThat(warnings).singleElement().asString().contains("oneDNN", "too old", "ONNX Runtime");
  }

  @Test
  void halfPrecisionFollowsTheCardAndTheGate() {
    Routes routes = routes("avx2", Engine.AUTO, Precision.AUTO);
    Processor ampere = new Processor(0, true, () -> 0);
    Processor turing = new Processor(0, false, () -> 0);

    assertThat(routes.forImages(ampere, GATED, route -> true))
        .isEqualTo(new Route(Engine.PYTORCH, Precision.BF16));
    assertThat(routes.forImages(turing, GATED, route -> true))
        .isEqualTo(new Route(Engine.PYTORCH, Precision.FP32));
    assertThat(routes.forImages(turing, List.of("fp16"), route -> true))
        .isEqualTo(new Route(Engine.PYTORCH, Precision.FP16));
  }

  @Test
  void textsStayInFp32WhenPicturesAreAskedForInHalf() {
    assertThat(routes("avx2", Engine.AUTO, Precision.BF16).forTexts(GATED, route -> true))
        .isEqualTo(new Route(Engine.ONNX, Precision.FP32));
  }

  @Test
  void anEngineWithoutThePrecisionIsRefused() {
    assertThatThrownBy(() -> new EncoderSettings(1, 0, Engine.PYTORCH, Precision.INT8))
        .hasMessageContaining("only onednn and onnx have it");
    assertThatThrownBy(() -> new EncoderSettings(1, 0, Engine.ONEDNN, Precision.BF16))
        .hasMessageContaining("only pytorch has it");
  }
}
