package imgest.media;

import imgest.api.Cursor;
import imgest.api.RunOptions;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Decodes the files in fixtures/media at their own size. */
public final class MediaFixtures {
  private static final Path FOLDER =
      Path.of(System.getProperty("imgest.project"), "fixtures", "media");

  private MediaFixtures() {}

  public static byte[] bytes(String name) throws IOException {
    return Files.readAllBytes(FOLDER.resolve(name));
  }

  public static Decoding decoding(RunOptions options) {
    return new Decoding(
        (width, height) ->
            new Framing(
                Framing.Span.whole(width), Framing.Span.whole(height), Framing.Filter.BILINEAR),
        options);
  }

  public static List<Part> parts(String name) throws IOException {
    return parts(name, bytes(name), new RunOptions());
  }

  public static List<Part> parts(String name, byte[] content, RunOptions options) {
    List<Part> parts = new ArrayList<>();
    try (Cursor<Part> cursor =
        Media.withParts(name).orElse(Media.PICTURE).parts(Blob.of(content), decoding(options))) {
      cursor.forEach(parts::add);
    }
    return parts;
  }

  /** Returns the colour at these fractions of the width and the height. */
  public static Color at(Pixels picture, double x, double y) {
    int at = 3 * ((int) (y * picture.height()) * picture.width() + (int) (x * picture.width()));
    return new Color(
        picture.rgb()[at] & 0xff, picture.rgb()[at + 1] & 0xff, picture.rgb()[at + 2] & 0xff);
  }

  public static boolean isRed(Color colour) {
    return colour.getRed() > 200 && colour.getGreen() < 60 && colour.getBlue() < 60;
  }
}
