package imgest.media.picture;

import imgest.media.Framing;
import java.util.Set;

/**
 * What a picture's file has besides the pixels that a model sees.
 *
 * @param holdsMore whether it has further frames, pages, layers or measurements
 * @param seeThrough whether any of it is transparent
 * @param lossless whether its format keeps every pixel as it was
 */
public record Traits(boolean holdsMore, boolean seeThrough, boolean lossless) {
  private static final int SIDE = 64;

  public static Traits of(byte[] file) {
    Format format = Format.of(file);
    return ImageDecoder.explaining(
        format,
        () -> {
          Codec codec = ImageDecoder.open(format, file);
          Framing.Span side = Framing.Span.whole(SIDE);
          return MemoryBudget.SHARED.run(
              memory ->
                  new Traits(
                      codec.holdsMore(),
                      format != Format.JPEG
                          && new Visible(new Framing(side, side, Framing.Filter.BILINEAR), memory)
                              .isSeeThrough(codec),
                      Set.of(Format.PNG, Format.BMP, Format.TIFF).contains(format)));
        });
  }

  /**
   * Says whether keeping either file keeps all that the other has, given that their pictures agree.
   */
  public boolean canStandFor(Traits other) {
    return !holdsMore && !other.holdsMore && seeThrough == other.seeThrough;
  }
}
