package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Decodes a JPEG as cameras write it, at a quarter or an eighth of its size, to the same samples as
 * FFmpeg gives. That is a whole baseline file in YCbCr, with one scan. It declines any other, and
 * any that is damaged.
 */
final class BaselineJpeg {
  static final int LEAST_HALVINGS = 2;

  private static final int COMPONENTS = 3;

  /** A DC coefficient is eight times its block's mean, which is stored less 128. */
  private static final int MIDDLE_GREY = 8 * 128;

  private final byte[] file;
  private final JpegStream stream;

  /** How many samples a block's side becomes. */
  private final int side;

  private final int[] coefficients;
  private final Map<Integer, HuffmanTable> codes = new HashMap<>();
  private final Map<Integer, byte[]> steps = new HashMap<>();
  private ByteBuffer frame = ByteBuffer.allocate(0);
  private int restartInterval;

  /**
   * One component's samples, in rows that are padded to whole units.
   *
   * @param across how many blocks wide it is in each of the units that the components take turns in
   * @param down how many blocks high
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Plane(byte[] samples, int stride, int across, int down) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Component(Plane plane, HuffmanTable dc, HuffmanTable ac, byte[] steps) {}

  private BaselineJpeg(byte[] file, JpegStream stream, int halvings) {
    this.file = file;
    this.stream = stream;
    this.side = 8 >> halvings;
    this.coefficients = new int[side == 1 ? 1 : 5];
  }

  /** Returns Y, Cb and Cr. The last two have one block in each unit, and Y up to two by two. */
  static Optional<List<Plane>> decode(byte[] file, JpegStream stream, int halvings) {
    try {
      return Optional.of(new BaselineJpeg(file, stream, halvings).decode());
    } catch (IOException | IndexOutOfBoundsException | BufferUnderflowException declined) {
      return Optional.empty();
    }
  }

  private List<Plane> decode() throws IOException {
    require(stream.isWhole());
    List<JpegStream.Segment> segments = stream.segments();
    for (JpegStream.Segment segment : segments.subList(0, segments.size() - 1)) {
      define(segment.marker(), segment.content(file));
    }
    JpegStream.Segment scan = segments.get(segments.size() - 1);
    require(scan.marker() == JpegStream.START_OF_SCAN && frame.get(5) == COMPONENTS);
    int across = Math.floorDiv(frame.getChar(3) - 1, 8 * blocks(0, 4)) + 1;
    int down = Math.floorDiv(frame.getChar(1) - 1, 8 * blocks(0, 0)) + 1;
    List<Component> components = components(scan.content(file), across, down);

    ScanReader reader = new ScanReader(file, scan.start() + scan.length());
    int interval = restartInterval == 0 ? across * down : restartInterval;
    for (int first = 0; first < across * down; first += interval) {
      reader.startInterval();
      int[] means = {MIDDLE_GREY, MIDDLE_GREY, MIDDLE_GREY};
      for (int unit = first; unit < Math.min(first + interval, across * down); unit++) {
        readUnit(reader, components, means, unit % across, unit / across);
      }
      reader.endInterval();
    }
    return components.stream().map(Component::plane).toList();
  }

  private void define(int marker, ByteBuffer content) throws IOException {
    switch (marker) {
      case 0xc0, 0xc1 -> {
        require(frame.limit() == 0);
        frame = content;
      }
      case 0xc4 -> {
        while (content.hasRemaining()) {
          codes.put(content.get() & 0xff, new HuffmanTable(content));
        }
      }
      case 0xdb -> {
        while (content.hasRemaining()) {
          int id = content.get() & 0xff;
          // A larger number says that the steps have 16 bits.
          require(id < 4);
          byte[] table = new byte[64];
          content.get(table);
          require(!ArrayUtils.contains(table, (byte) 0));
          steps.put(id, table);
        }
      }
      case 0xdd -> restartInterval = content.getChar();
      // The last byte says whether the samples are YCbCr.
      case JpegStream.ADOBE -> require(content.get(11) == 1);
      // With this comment, FFmpeg marks samples that have video's limited range.
      case 0xfe -> require(!ISO_8859_1.decode(content).toString().startsWith("CS=ITU601"));
      // What is left must be an application's segment.
      default -> require(marker >> 4 == 0xe);
    }
  }

  private List<Component> components(ByteBuffer scan, int unitsAcross, int unitsDown)
      throws IOException {
    require(scan.get(0) == COMPONENTS && scan.get(7) == 0 && scan.getShort(8) == 63 << 8);
    List<Component> components = new ArrayList<>();
    for (int i = 0; i < COMPONENTS; i++) {
      require(frame.get(6 + 3 * i) == i + 1 && scan.get(1 + 2 * i) == i + 1);
      int stride = unitsAcross * blocks(i, 4) * side;
      byte[] samples = new byte[stride * unitsDown * blocks(i, 0) * side];
      int tables = scan.get(2 + 2 * i) & 0xff;
      components.add(
          new Component(
              new Plane(samples, stride, blocks(i, 4), blocks(i, 0)),
              defined(codes, tables >> 4),
              defined(codes, 0x10 | (tables & 15)),
              defined(steps, frame.get(8 + 3 * i))));
    }
    return components;
  }

  /** Returns a component's blocks in a unit: across for a shift of 4, and down for 0. */
  private int blocks(int component, int shift) throws IOException {
    int blocks = (frame.get(7 + 3 * component) >> shift) & 15;
    require(blocks == 1 || (blocks == 2 && component == 0));
    return blocks;
  }

  private void readUnit(ScanReader reader, List<Component> components, int[] means, int x, int y)
      throws IOException {
    for (int i = 0; i < COMPONENTS; i++) {
      Component component = components.get(i);
      Plane plane = component.plane();
      for (int row = y * plane.down(); row < (y + 1) * plane.down(); row++) {
        for (int column = x * plane.across(); column < (x + 1) * plane.across(); column++) {
          reader.readBlock(component.dc(), component.ac(), coefficients);
          means[i] += scaled(component, 0);
          paint(component, means[i], (row * plane.stride() + column) * side);
        }
      }
    }
  }

  /** Writes a block as its mean, or as four samples by its slopes across, down and crosswise. */
  private void paint(Component component, int mean, int at) {
    byte[] samples = component.plane().samples();
    if (side == 1) {
      samples[at] = sample(mean);
      return;
    }
    int across = scaled(component, 1);
    int down = scaled(component, 2);
    int crosswise = scaled(component, 4);
    int below = at + component.plane().stride();
    samples[at] = sample(mean + across + down + crosswise);
    samples[at + 1] = sample(mean - across + down - crosswise);
    samples[below] = sample(mean + across - down - crosswise);
    samples[below + 1] = sample(mean - across - down + crosswise);
  }

  private int scaled(Component component, int index) {
    return coefficients[index] * (component.steps()[index] & 0xff);
  }

  private static byte sample(int eightfold) {
    return (byte) Math.max(0, Math.min(255, (eightfold + 4) >> 3));
  }

  private static <T> T defined(Map<Integer, T> tables, int id) throws IOException {
    T table = tables.get(id);
    if (table == null) {
      throw new IOException("a table is missing");
    }
    return table;
  }

  private static void require(boolean usual) throws IOException {
    if (!usual) {
      throw new IOException("it is not a usual baseline JPEG");
    }
  }
}
