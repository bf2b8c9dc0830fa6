package imgest.media.picture;

import java.awt.Dimension;
import java.awt.Rectangle;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * What a HEIF picture's clap, irot and imir properties make of it.
 *
 * @param crop in the stored picture
 */
record HeifView(Rectangle crop, Orientation orientation) {
  static HeifView of(Dimension size, List<Box> properties) {
    Rectangle crop = new Rectangle(size);
    Orientation orientation = Orientation.UPRIGHT;
    for (Box property : properties) {
      ByteBuffer in = property.read();
      switch (property.type()) {
        case "clap" -> crop = cropped(crop, orientation, in);
        case "irot" -> {
          for (int turns = in.get() & 3; turns > 0; turns--) {
            orientation = orientation.thenTurnedAnticlockwise();
          }
        }
        case "imir" ->
            orientation =
                (in.get() & 1) == 0
                    ? orientation.thenMirroredTopToBottom()
                    : orientation.thenMirroredLeftToRight();
        default -> {}
      }
    }
    return new HeifView(crop, orientation);
  }

  /** The property is a size and the offset of its centre, in the picture as turned so far. */
  private static Rectangle cropped(Rectangle whole, Orientation turned, ByteBuffer clap) {
    int x = turned.transposed() ? 1 : 0;
    int y = 1 - x;
    int width = (int) Math.round(fraction(clap, x));
    int height = (int) Math.round(fraction(clap, y));
    double left =
        (whole.width - width) / 2.0 + fraction(clap, 2 + x) * (turned.mirroredX() ? -1 : 1);
    double top =
        (whole.height - height) / 2.0 + fraction(clap, 2 + y) * (turned.mirroredY() ? -1 : 1);
    Rectangle crop = new Rectangle(whole.x + (int) left, whole.y + (int) top, width, height);
    // Viewers show the whole picture when its crop makes no sense.
    return whole.contains(crop) ? crop : whole;
  }

  private static double fraction(ByteBuffer in, int index) {
    return (double) in.getInt(8 * index) / in.getInt(8 * index + 4);
  }
}
