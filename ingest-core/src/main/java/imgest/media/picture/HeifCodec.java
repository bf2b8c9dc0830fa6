package imgest.media.picture;

import imgest.media.Framing;
import java.awt.Dimension;
import java.awt.Rectangle;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the primary picture of a HEIC or AVIF file with FFmpeg, one tile at a time. */
final class HeifCodec implements Codec {
  /** Other auxiliary pictures are depth maps, gain maps and mattes. */
  private static final List<String> ALPHA_KINDS =
      List.of("urn:mpeg:mpegB:cicp:systems:auxiliary:alpha\0", "urn:mpeg:hevc:2015:auxid:1\0");

  private final HeifItems items;
  private final HeifImage image;
  private final Rectangle crop;
  private final Header header;
  private final boolean sequence;

  HeifCodec(byte[] file) throws IOException {
    this.items = new HeifItems(file);
    this.sequence = Box.find(Box.split(ByteBuffer.wrap(file)), "moov").isPresent();
    this.image = HeifImage.of(items, items.primary());
    HeifView view = HeifView.of(image.size(), items.properties(items.primary()));
    this.crop = view.crop();
    // EXIF's orientation only repeats what the properties say, and would turn the picture twice.
    Exif exif = exif().turned(view.orientation()).orXmp(xmp());
    byte[] profile =
        colourProperty("prof")
            .or(() -> colourProperty("rICC"))
            .map(Bytes::copy)
            .orElse(Header.NO_PROFILE);
    this.header = new Header(crop.width, crop.height, exif, profile);
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public long codedPixels() {
    return Math.max(image.pixels(), image.tilePixels());
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    HeifImage alpha = alpha();
    long heapBytes =
        image.longestTile() + (alpha == null ? 0 : alpha.pixels() + alpha.longestTile());
    long nativeBytes = Math.max(image.nativeBytes(), alpha == null ? 0 : alpha.nativeBytes());
    int shrink = alpha == null ? shrinkFor(framing) : 1;
    Header shrunk =
        new Header(crop.width / shrink, crop.height / shrink, header.exif(), header.profile());
    Canvas canvas = new Canvas(shrunk, framing, backdrop, memory, heapBytes, nativeBytes);
    boolean premultiplied = !items.targets("prem", items.primary()).isEmpty();
    AlphaPlane plane = alpha == null ? null : new AlphaPlane(alpha, image.size(), premultiplied);
    ColourCoding stated =
        colourProperty("nclx")
            .map(in -> new ColourCoding(in.getChar(), in.getChar(), in.getChar(), in.get() < 0))
            .orElse(null);
    ColourCoding colour =
        image.decode(
            stated,
            shrink,
            (left, y, rgba) -> {
              if (plane != null) {
                plane.applyTo(left, y, rgba);
              }
              canvas.paint(left - crop.x / shrink, y - crop.y / shrink, rgba);
            });
    Picture picture = canvas.picture();
    return picture.shrunkFrom(
        shrink, crop.width, crop.height, colour.settle(picture.pixels(), header.profile()));
  }

  /**
   * Returns by how much FFmpeg is to shrink each tile before it converts the colours, which is much
   * faster than converting every pixel. No square may cross the edge of a tile or of the crop.
   */
  private int shrinkFor(Framing framing) {
    Dimension tile = image.tileSize();
    int edges = tile.width | tile.height | crop.x | crop.y | crop.width | crop.height;
    return Math.min(
        Integer.lowestOneBit(edges), Integer.highestOneBit(Canvas.scaleFor(header, framing)));
  }

  /** A grid may leave its colour to be stated by its tiles. */
  private Optional<ByteBuffer> colourProperty(String kind) {
    for (long item : List.of(items.primary(), image.tiles().get(0))) {
      for (Box property : items.properties(item)) {
        ByteBuffer in = property.read();
        if (property.type().equals("colr") && Bytes.code(in).equals(kind)) {
          return Optional.of(in);
        }
      }
    }
    return Optional.empty();
  }

  private @Nullable HeifImage alpha() throws IOException {
    for (long item : items.sources("auxl", items.primary())) {
      byte[] kind = Box.find(items.properties(item), "auxC").map(Bytes::copy).orElse(new byte[0]);
      if (ALPHA_KINDS.stream().anyMatch(name -> Bytes.has(kind, 4, name))) {
        return HeifImage.of(items, item);
      }
    }
    return null;
  }

  private byte @Nullable [] xmp() {
    try {
      for (long item : items.sources("cdsc", items.primary())) {
        if (items.is(item, "mime")) {
          return items.data(item);
        }
      }
      return null;
    } catch (IOException | BufferUnderflowException e) {
      return null;
    }
  }

  private Exif exif() {
    for (long item : items.sources("cdsc", items.primary())) {
      if (items.is(item, "Exif")) {
        try {
          // The item starts with the count of bytes between there and the TIFF structure.
          ByteBuffer in = ByteBuffer.wrap(items.data(item));
          Bytes.skip(in, in.getInt());
          return Exif.ofBlock(Bytes.copy(in));
        } catch (IOException | BufferUnderflowException e) {
          return Exif.NONE;
        }
      }
    }
    return Exif.NONE;
  }

  @Override
  public boolean holdsMore() {
    return sequence;
  }
}
