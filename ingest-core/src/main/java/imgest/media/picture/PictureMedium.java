package imgest.media.picture;

import imgest.api.Cursor;
import imgest.api.Metadata;
import imgest.media.Framing;
import imgest.media.Medium;
import imgest.media.Part;
import imgest.row.Cursors;
import imgest.row.Values;
import java.util.List;
import java.util.function.BiFunction;

/** A picture file, whose one part is itself. */
public final class PictureMedium implements Medium {
  @Override
  public boolean takes(String key) {
    return true;
  }

  @Override
  public Cursor<Part> parts(
      byte[] content, BiFunction<Integer, Integer, Framing> framer, long maxPixels) {
    DecodedImage image = ImageDecoder.decode(content, framer, maxPixels);
    Metadata facts =
        new Metadata(
            null,
            null,
            null,
            image.width(),
            image.height(),
            image.format(),
            image.capturedAt(),
            null);
    return Cursors.of(List.of(new Part("", image.pixels(), Values.of(facts))));
  }
}
