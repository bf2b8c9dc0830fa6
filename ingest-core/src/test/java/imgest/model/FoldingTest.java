package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import imgest.api.Precision;
import imgest.model.arch.Folded;
import imgest.model.arch.Linear;
import imgest.model.arch.Tower;
import imgest.model.engine.EagerEngine;
import imgest.model.engine.Processor;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FoldingTest {
  private static List<float[]> exactly(TinyTower tiny, Tower tower) {
    return tiny.vectorsFrom(EagerEngine.runnerOf(tower, Processor.CPU, Precision.FP32));
  }

  @ParameterizedTest
  @MethodSource("imgest.model.TinyTower#all")
  void aFoldedTowerGivesTheSameVectorsInFp32(TinyTower tiny) {
    Folded folded = tiny.tower().folded();

    List<float[]> before = exactly(tiny, tiny.tower());
    List<float[]> after = exactly(tiny, folded.tower());

    assertThat(folded.layers())
        .extracting(Linear::feed)
        .contains(Linear.Feed.FINE, Linear.Feed.STANDARD, Linear.Feed.EVEN);
    // Of DINOv2's two blocks, the first and the last each keep that layer exact.
    assertThat(folded.layers().stream().anyMatch(layer -> layer.feed() == Linear.Feed.UNEVEN))
        .isEqualTo(!tiny.name().contains("dinov2"));
    for (int i = 0; i < before.size(); i++) {
      assertThat(after.get(i)).containsExactly(before.get(i), within(1e-4f));
    }
  }
}
