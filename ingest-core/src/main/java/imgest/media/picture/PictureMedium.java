package imgest.media.picture;

import imgest.api.Cursor;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Medium;
import imgest.media.Part;
import imgest.row.Cursors;
import java.util.List;

/** A picture file, whose one part is itself. */
public final class PictureMedium implements Medium {
  @Override
  public boolean takes(String key) {
    return true;
  }

  @Override
  public Cursor<Part> parts(Blob content, Decoding decoding) {
    return Cursors.of(
        List.of(
            ImageDecoder.decode(content.whole(), decoding.framer(), decoding.maxPixels())
                .asPart("")));
  }
}
