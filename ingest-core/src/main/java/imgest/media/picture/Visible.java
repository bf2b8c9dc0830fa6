package imgest.media.picture;

import imgest.media.Framing;
import imgest.media.Pixels;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Decodes a picture so that something shows, where on white or by its first frame nothing would.
 */
record Visible(Framing framing, MemoryBudget.Share memory) {
  /** A sample from this value up cannot be told from a white backdrop. */
  private static final int WHITE = 240;

  /** A picture goes on the dark backdrop if this share of what it covers is white. */
  private static final double MOSTLY = 0.9;

  private record Shown(Pixels pixels, boolean transparent) {}

  /** Returns the framed pixels in sRGB, as stored. */
  Pixels of(Codec codec) throws IOException {
    Pixels first = onItsBackdrop(codec);
    if (new Sketch(first).isFlat()) {
      try {
        for (Codec frame : codec.laterFrames()) {
          Pixels later = onItsBackdrop(frame);
          if (!new Sketch(later).isFlat()) {
            return later;
          }
        }
      } catch (IOException | BufferUnderflowException e) {
        // Damage in a later frame leaves the first as it is.
        return first;
      }
    }
    return first;
  }

  /**
   * Says whether the backdrop shows anywhere. Many files have an alpha channel that is opaque
   * throughout.
   */
  boolean isSeeThrough(Codec codec) throws IOException {
    Shown onWhite = on(Backdrop.WHITE, codec);
    return onWhite.transparent()
        && !Arrays.equals(onWhite.pixels().rgb(), on(Backdrop.DARK, codec).pixels().rgb());
  }

  private Pixels onItsBackdrop(Codec codec) throws IOException {
    Shown first = on(Backdrop.WHITE, codec);
    Pixels onWhite = first.pixels();
    byte[] white = onWhite.rgb();
    if (!first.transparent()
        || IntStream.range(0, white.length).filter(at -> (white[at] & 0xff) >= WHITE).count()
            < MOSTLY * white.length) {
      return onWhite;
    }
    Pixels onDark = on(Backdrop.DARK, codec).pixels();
    double covered = 0;
    double hidden = 0;
    for (int at = 0; at < white.length; at++) {
      // The two differ by as much as the backdrop shows through.
      int alpha =
          255 - ((white[at] & 0xff) - (onDark.rgb()[at] & 0xff)) * 255 / (255 - Backdrop.DARK_GREY);
      covered += alpha;
      hidden += (white[at] & 0xff) >= WHITE ? alpha : 0;
    }
    if (new Sketch(onWhite).isFlat() && new Sketch(onDark).isFlat()) {
      Pixels opaque = on(Backdrop.NONE, codec).pixels();
      return new Sketch(opaque).isFlat() ? onWhite : opaque;
    }
    // A page with rounded corners is white too, and stays as it is.
    return hidden > MOSTLY * covered && covered < MOSTLY * 255 * white.length ? onDark : onWhite;
  }

  /** Keeps only the small pixels, so that the large ones are gone before the next decode. */
  private Shown on(Backdrop backdrop, Codec codec) throws IOException {
    Picture picture = codec.decode(framing, backdrop, memory);
    return new Shown(
        ColourProfile.toSrgb(Resampler.resize(picture, framing), picture.profile()),
        picture.transparent());
  }
}
