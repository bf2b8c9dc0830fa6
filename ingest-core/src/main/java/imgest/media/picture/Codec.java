package imgest.media.picture;

import imgest.media.Framing;
import java.io.IOException;
import java.util.List;

/** One file whose header has been read. Nothing the size of its pixels exists before decoding. */
interface Codec {
  Header header();

  /** Returns the pixels that the limit applies to, which include any that are cropped away. */
  default long codedPixels() {
    return header().pixels();
  }

  /**
   * Decodes the first picture, with enough detail for the framing of the stored picture. Takes the
   * memory for that from the share before allocating it.
   *
   * @throws IOException if the file is damaged, as does any unchecked exception
   * @throws ImgestException if it is of an unsupported kind, or too large
   */
  Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory) throws IOException;

  /** Returns how many times as high as wide its pixels are shown. */
  default double pixelHeight() {
    return 1;
  }

  /**
   * Says whether the file holds more than its picture shows: frames, pages, layers or measurements.
   */
  default boolean holdsMore() throws IOException {
    return !laterFrames().isEmpty();
  }

  /** Returns the frames of an animation to try in turn, if its first shows nothing. */
  default List<Codec> laterFrames() throws IOException {
    return List.of();
  }
}
