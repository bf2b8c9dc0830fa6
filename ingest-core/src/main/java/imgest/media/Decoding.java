package imgest.media;

import imgest.api.RunOptions;
import imgest.api.settings.Setting;
import java.util.function.BiFunction;

/**
 * What is asked of a medium.
 *
 * @param framer says which pixels are wanted of an upright picture of some width and height. Each
 *     part must be scaled and cropped so. {@code ImageDecoder} does that for an encoded picture.
 * @param options the limits, and how often a video gives a frame
 */
public record Decoding(BiFunction<Integer, Integer, Framing> framer, RunOptions options) {
  public Framing framing(int width, int height) {
    return framer.apply(width, height);
  }

  public long maxPixels() {
    return options.maxPixels();
  }

  public <T> T get(Setting<T> setting) {
    return options.settings().get(setting);
  }
}
