package imgest.media.picture;

import static java.util.Objects.requireNonNull;

import java.awt.Dimension;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A picture in a HEIF file, before cropping and turning: a grid of coded tiles, or a single one.
 *
 * @param tiles row by row
 */
record HeifImage(
    HeifItems items, Dimension size, Dimension tileSize, int columns, List<Long> tiles) {
  /** Receives a row of a tile, whose first pixel is at (left, y) in the picture. */
  interface Rows {
    void accept(int left, int y, byte[] rgba);
  }

  static HeifImage of(HeifItems items, long item) throws IOException {
    if (!items.is(item, "grid")) {
      Dimension size = size(items, item);
      return new HeifImage(items, size, size, 1, List.of(item));
    }
    ByteBuffer grid = ByteBuffer.wrap(items.data(item));
    int sideBytes = (grid.getChar() & 1) == 0 ? 2 : 4;
    int rows = (grid.get() & 0xff) + 1;
    int columns = (grid.get() & 0xff) + 1;
    Dimension size =
        new Dimension((int) Bytes.unsigned(grid, sideBytes), (int) Bytes.unsigned(grid, sideBytes));
    List<Long> tiles = items.targets("dimg", item);
    if (tiles.size() != rows * columns) {
      throw new IOException("its grid lacks tiles");
    }
    Dimension tile = size(items, tiles.get(0));
    if (!spans(columns, tile.width, size.width) || !spans(rows, tile.height, size.height)) {
      throw new IOException("its tiles do not fit the picture");
    }
    return new HeifImage(items, size, tile, columns, tiles);
  }

  long pixels() {
    return (long) size.width * size.height;
  }

  long tilePixels() {
    return (long) tileSize.width * tileSize.height;
  }

  /** Also finds a cut file, before any tile is decoded. */
  long longestTile() throws IOException {
    long longest = 0;
    for (long tile : tiles) {
      longest = Math.max(longest, items.length(tile));
    }
    return longest;
  }

  /** Only one tile is held at a time, in up to three planes of 16 bits. */
  long nativeBytes() throws IOException {
    return Ffmpeg.nativeBytes(2 * longestTile(), tileSize.width, tileSize.height, 6);
  }

  /**
   * Decodes tile after tile, and returns how their colours were read.
   *
   * @param shrink by which each side is divided. It must divide those of a tile.
   */
  ColourCoding decode(@Nullable ColourCoding stated, int shrink, Rows rows) throws IOException {
    ColourCoding colour = stated;
    for (int i = 0; i < tiles.size(); i++) {
      int left = i % columns * tileSize.width / shrink;
      int top = i / columns * tileSize.height / shrink;
      colour =
          Ffmpeg.decode(
              coded(tiles.get(i)), colour, shrink, (y, rgba) -> rows.accept(left, top + y, rgba));
    }
    return requireNonNull(colour);
  }

  private Ffmpeg.Coded coded(long tile) throws IOException {
    String type = items.type(tile);
    return switch (type) {
      case "av01" ->
          new Ffmpeg.Coded(Ffmpeg.AV1, items.data(tile), tileSize.width, tileSize.height);
      case "hvc1" -> {
        byte[] setup = Bytes.copy(Box.require(items.properties(tile), "hvcC"));
        yield new Ffmpeg.Coded("hevc", setup, items.data(tile), tileSize.width, tileSize.height);
      }
      default ->
          throw ImageDecoder.unsupported(
              "HEIF with a picture of type " + type.replaceAll("\\W", "?"));
    };
  }

  /** Whether the tiles cover the side, with none wholly beyond it. */
  private static boolean spans(long count, int tile, int side) {
    return count * tile >= side && (count - 1) * tile < side;
  }

  private static Dimension size(HeifItems items, long item) throws IOException {
    ByteBuffer ispe = Box.require(items.properties(item), "ispe");
    Dimension size = new Dimension(ispe.getInt(4), ispe.getInt(8));
    if (size.width <= 0 || size.height <= 0) {
      throw new IOException("its size is given as " + size.width + "x" + size.height);
    }
    return size;
  }
}
