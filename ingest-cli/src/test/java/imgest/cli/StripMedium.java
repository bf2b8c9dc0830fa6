package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Framing;
import imgest.media.Medium;
import imgest.media.Part;
import imgest.media.Pixels;
import imgest.row.Cursors;
import imgest.row.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A medium with parts: each line of a .strip file is a seed, and gives one page of noise. Two seeds
 * make it misbehave: 0 repeats an id, and 00 ignores the framing.
 */
public final class StripMedium implements Medium {
  static void write(Path file, int... seeds) throws IOException {
    Files.write(file, IntStream.of(seeds).mapToObj(String::valueOf).toList());
  }

  @Override
  public boolean takes(String key) {
    return key.endsWith(".strip");
  }

  @Override
  public Cursor<Part> parts(Blob content, Decoding decoding) {
    List<String> lines = new String(content.whole(), UTF_8).lines().toList();
    Framing framing = decoding.framing(8, 8);
    return Cursors.chain(
        List.of(IntStream.range(0, lines.size()).boxed().toList()),
        Cursors::of,
        line ->
            new Part(
                lines.get(line).equals("0") ? "page=1" : "page=" + (line + 1),
                noise(lines.get(line), framing),
                Values.NONE.with(MetadataColumn.IMAGE_FORMAT, "strip")));
  }

  private static Pixels noise(String seed, Framing framing) {
    if (!seed.matches("\\d+")) {
      throw new ImgestException(ErrorCode.BAD_IMAGE, "a page is torn");
    }
    if (seed.equals("00")) {
      return new Pixels(3, 1, new byte[9]);
    }
    byte[] rgb = new byte[3 * framing.x().kept() * framing.y().kept()];
    new Random(Long.parseLong(seed)).nextBytes(rgb);
    return new Pixels(framing.x().kept(), framing.y().kept(), rgb);
  }
}
