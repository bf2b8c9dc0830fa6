package imgest.media;

/** An sRGB picture: rows from the top, three bytes a pixel in the order red, green, blue. */
@SuppressWarnings("ArrayRecordComponent")
public record Pixels(int width, int height, byte[] rgb) {
  public Pixels {
    if (rgb.length != 3L * width * height) {
      throw new IllegalArgumentException(rgb.length + " bytes for " + width + "x" + height);
    }
  }
}
