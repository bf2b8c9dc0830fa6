package imgest.media.picture;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.global.avutil;

/** Writes AVIF files box by box. Items count from 1, and the first is the primary picture. */
final class AvifBuilder {
  static final ColourCoding SRGB = new ColourCoding(1, 13, 6, true);

  private record Item(String type, byte[] data, List<byte[]> properties) {}

  private final List<Item> items = new ArrayList<>();
  private final List<byte[]> references = new ArrayList<>();

  static AvifBuilder of(BufferedImage image) {
    return of(image, avutil.AV_PIX_FMT_YUV420P, SRGB);
  }

  static AvifBuilder of(BufferedImage image, int format, ColourCoding colour) {
    AvifBuilder file = new AvifBuilder();
    file.add(
        "av01",
        NativeEncoder.av1(image, format, colour),
        size(image.getWidth(), image.getHeight()),
        nclx(colour));
    return file;
  }

  /** Tiles at the right and at the bottom reach beyond the picture. */
  static AvifBuilder tiled(BufferedImage image, int side) {
    List<byte[]> tiles = new ArrayList<>();
    for (int top = 0; top < image.getHeight(); top += side) {
      for (int left = 0; left < image.getWidth(); left += side) {
        BufferedImage tile = new BufferedImage(side, side, image.getType());
        tile.createGraphics().drawImage(image, -left, -top, null);
        tiles.add(NativeEncoder.av1(tile, avutil.AV_PIX_FMT_YUV444P, SRGB));
      }
    }
    return grid(image.getWidth(), image.getHeight(), side, tiles);
  }

  static AvifBuilder grid(int width, int height, int side, List<byte[]> tiles) {
    AvifBuilder file = new AvifBuilder();
    file.add(
        "grid",
        shorts(0, (height - 1) / side << 8 | (width - 1) / side, width, height),
        size(width, height),
        nclx(SRGB));
    int[] ids = tiles.stream().mapToInt(tile -> file.add("av01", tile, size(side, side))).toArray();
    file.references.add(box("dimg", shorts(1, ids.length), shorts(ids)));
    return file;
  }

  AvifBuilder withProperty(String type, byte[]... content) {
    items.get(0).properties().add(box(type, content));
    return this;
  }

  AvifBuilder withAlphaOf(BufferedImage image) {
    BufferedImage grey =
        new BufferedImage(image.getWidth(), image.getHeight(), BufferedImage.TYPE_INT_RGB);
    for (int y = 0; y < image.getHeight(); y++) {
      for (int x = 0; x < image.getWidth(); x++) {
        grey.setRGB(x, y, (image.getRGB(x, y) >>> 24) * 0x010101);
      }
    }
    byte[] kind =
        box("auxC", ints(0), "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha\0".getBytes(UTF_8));
    byte[] data = NativeEncoder.av1(grey, avutil.AV_PIX_FMT_GRAY8, SRGB);
    references.add(
        box(
            "auxl",
            shorts(add("av01", data, size(grey.getWidth(), grey.getHeight()), kind), 1, 1)));
    return this;
  }

  AvifBuilder withExif(byte[] tiff) {
    references.add(
        box("cdsc", shorts(add("Exif", join(ints(6), Exif.TAG.getBytes(UTF_8), tiff)), 1, 1)));
    return this;
  }

  byte[] build() {
    byte[] brands = box("ftyp", "avif\0\0\0\0avifmif1".getBytes(UTF_8));
    byte[] data = box("mdat", items.stream().map(Item::data).toArray(byte[][]::new));
    return join(brands, meta(brands.length + meta(0).length + 8), data);
  }

  private byte[] meta(int dataStart) {
    List<byte[]> types = new ArrayList<>();
    List<byte[]> places = new ArrayList<>();
    List<byte[]> properties = new ArrayList<>();
    List<byte[]> associations = new ArrayList<>();
    int offset = dataStart;
    for (int id = 1; id <= items.size(); id++) {
      Item item = items.get(id - 1);
      types.add(box("infe", ints(2 << 24), shorts(id, 0), (item.type() + "\0").getBytes(UTF_8)));
      places.add(join(shorts(id, 0, 1), ints(offset, item.data().length)));
      offset += item.data().length;
      associations.add(join(shorts(id), new byte[] {(byte) item.properties().size()}));
      for (byte[] property : item.properties()) {
        properties.add(property);
        associations.add(shorts(properties.size()));
      }
    }
    return box(
        "meta",
        ints(0),
        box("pitm", ints(0), shorts(1)),
        box("iinf", ints(0), shorts(items.size()), join(types)),
        box("iloc", ints(0), shorts(0x4400, items.size()), join(places)),
        box("iref", ints(0), join(references)),
        box(
            "iprp",
            box("ipco", join(properties)),
            box("ipma", ints(1, items.size()), join(associations))));
  }

  private int add(String type, byte[] data, byte[]... properties) {
    items.add(new Item(type, data, new ArrayList<>(List.of(properties))));
    return items.size();
  }

  private static byte[] size(int width, int height) {
    return box("ispe", ints(0, width, height));
  }

  private static byte[] nclx(ColourCoding colour) {
    byte[] range = {(byte) (colour.fullRange() ? 0x80 : 0)};
    return box(
        "colr",
        "nclx".getBytes(UTF_8),
        shorts(colour.primaries(), colour.transfer(), colour.matrix()),
        range);
  }

  private static byte[] box(String type, byte[]... content) {
    return join(ints(8 + join(content).length), type.getBytes(UTF_8), join(content));
  }

  static byte[] ints(int... values) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * values.length);
    IntStream.of(values).forEach(bytes::putInt);
    return bytes.array();
  }

  private static byte[] shorts(int... values) {
    ByteBuffer bytes = ByteBuffer.allocate(2 * values.length);
    IntStream.of(values).forEach(value -> bytes.putShort((short) value));
    return bytes.array();
  }

  static byte[] join(byte[]... parts) {
    return join(List.of(parts));
  }

  private static byte[] join(List<byte[]> parts) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    parts.forEach(bytes::writeBytes);
    return bytes.toByteArray();
  }
}
