package imgest.model.arch;

import java.util.List;
import java.util.function.Function;

/**
 * A tower that is rewritten for 8-bit arithmetic, and in fp32 gives the same vectors as before.
 *
 * @param layers those that have new weights, in a fixed order, for an engine to compute and keep
 */
public record Folded(Tower tower, List<Linear> layers) {
  static Folded by(int width, Function<Folding, Tower> rewrite) {
    Folding folding = new Folding(width);
    Tower tower = rewrite.apply(folding);
    return new Folded(tower, folding.layers());
  }
}
