package imgest.media.picture;

import imgest.media.Framing;
import imgest.media.Pixels;

/**
 * How a stored picture becomes upright: mirror the stored axes as marked, then swap them.
 *
 * @param mirroredX whether the stored rows are read from the right
 */
public record Orientation(boolean mirroredX, boolean mirroredY, boolean transposed) {
  public static final Orientation UPRIGHT = new Orientation(false, false, false);

  static Orientation ofExif(int code) {
    return switch (code) {
      case 2 -> new Orientation(true, false, false);
      case 3 -> new Orientation(true, true, false);
      case 4 -> new Orientation(false, true, false);
      case 5 -> new Orientation(false, false, true);
      case 6 -> new Orientation(false, true, true);
      case 7 -> new Orientation(true, true, true);
      case 8 -> new Orientation(true, false, true);
      default -> UPRIGHT;
    };
  }

  Orientation thenMirroredLeftToRight() {
    return new Orientation(mirroredX ^ !transposed, mirroredY ^ transposed, transposed);
  }

  Orientation thenMirroredTopToBottom() {
    return new Orientation(mirroredX ^ transposed, mirroredY ^ !transposed, transposed);
  }

  Orientation thenTurnedAnticlockwise() {
    return new Orientation(mirroredX, mirroredY, !transposed).thenMirroredTopToBottom();
  }

  /** Returns the framing of the stored picture that shows what this one shows of the upright. */
  public Framing asStored(Framing upright) {
    Framing.Span x = transposed ? upright.y() : upright.x();
    Framing.Span y = transposed ? upright.x() : upright.y();
    return new Framing(
        mirroredX ? x.mirrored() : x, mirroredY ? y.mirrored() : y, upright.filter());
  }

  Pixels upright(Pixels stored) {
    if (equals(UPRIGHT)) {
      return stored;
    }
    int width = stored.width();
    int height = stored.height();
    byte[] rgb = new byte[stored.rgb().length];
    for (int y = 0; y < height; y++) {
      int row = mirroredY ? height - 1 - y : y;
      for (int x = 0; x < width; x++) {
        int column = mirroredX ? width - 1 - x : x;
        int target = transposed ? column * height + row : row * width + column;
        System.arraycopy(stored.rgb(), 3 * (y * width + x), rgb, 3 * target, 3);
      }
    }
    return transposed ? new Pixels(height, width, rgb) : new Pixels(width, height, rgb);
  }
}
