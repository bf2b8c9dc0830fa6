package imgest.media.picture;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The table of contents of a HEIF file (ISO/IEC 23008-12): its items, where their bytes lie, their
 * properties, and how they refer to each other. FFmpeg 7's demuxer leaves out alpha and cropping.
 */
final class HeifItems {
  private static final int MAX_ENTRIES = 1 << 18;

  private record Extent(long offset, long length) {}

  /** The method is 0 for the file, 1 for its idat box; other places are not supported. */
  private record Location(int method, List<Extent> extents) {}

  private record Reference(String type, long from, List<Long> to) {}

  private final ByteBuffer file;
  private final ByteBuffer inlineData;
  private final long primary;
  private final Map<Long, String> types = new HashMap<>();
  private final Map<Long, Location> locations = new HashMap<>();
  private final Map<Long, List<Box>> properties = new HashMap<>();
  private final List<Reference> references = new ArrayList<>();
  private int entries;

  HeifItems(byte[] bytes) throws IOException {
    this.file = ByteBuffer.wrap(bytes);
    List<Box> top = Box.split(file.duplicate());
    Optional<ByteBuffer> found = Box.find(top, "meta");
    if (found.isEmpty()) {
      if (Box.find(top, "mini").isPresent()) {
        throw ImageDecoder.unsupported("HEIF with a mini box");
      }
      if (Box.find(top, "moov").isPresent()) {
        throw ImageDecoder.unsupported("a HEIF sequence without a still picture");
      }
      throw new EOFException();
    }
    Bytes.skip(found.get(), 4);
    List<Box> meta = Box.split(found.get());
    ByteBuffer pitm = Box.require(meta, "pitm");
    this.primary = Bytes.unsigned(pitm, version(pitm) == 0 ? 2 : 4);
    this.inlineData = Box.find(meta, "idat").orElse(ByteBuffer.allocate(0));
    readTypes(Box.require(meta, "iinf"));
    readLocations(Box.require(meta, "iloc"));
    readProperties(Box.split(Box.require(meta, "iprp")));
    Optional<ByteBuffer> iref = Box.find(meta, "iref");
    if (iref.isPresent()) {
      readReferences(iref.get());
    }
  }

  long primary() {
    return primary;
  }

  String type(long item) throws IOException {
    String type = types.get(item);
    if (type == null) {
      throw new IOException("it has no item " + item);
    }
    return type;
  }

  boolean is(long item, String type) {
    return type.equals(types.get(item));
  }

  /** Returns them in the order in which they apply. */
  List<Box> properties(long item) {
    return properties.getOrDefault(item, List.of());
  }

  List<Long> targets(String type, long from) {
    return references.stream()
        .filter(reference -> reference.type().equals(type) && reference.from() == from)
        .flatMap(reference -> reference.to().stream())
        .toList();
  }

  List<Long> sources(String type, long to) {
    return references.stream()
        .filter(reference -> reference.type().equals(type) && reference.to().contains(to))
        .map(Reference::from)
        .toList();
  }

  long length(long item) throws IOException {
    return parts(item).stream().mapToLong(ByteBuffer::remaining).sum();
  }

  byte[] data(long item) throws IOException {
    long length = length(item);
    if (length > file.capacity()) {
      throw new IOException("an item is longer than the file");
    }
    ByteBuffer joined = ByteBuffer.allocate((int) length);
    for (ByteBuffer part : parts(item)) {
      joined.put(part);
    }
    return joined.array();
  }

  private List<ByteBuffer> parts(long item) throws IOException {
    Location location = locations.get(item);
    if (location == null || location.method() > 1) {
      throw new IOException("item " + item + " is not in the file");
    }
    List<ByteBuffer> parts = new ArrayList<>();
    for (Extent extent : location.extents()) {
      ByteBuffer in = (location.method() == 0 ? file : inlineData).duplicate();
      Bytes.skip(in, extent.offset());
      parts.add(Bytes.take(in, extent.length() == 0 ? in.remaining() : extent.length()));
    }
    return parts;
  }

  private void readTypes(ByteBuffer in) {
    Bytes.skip(in, version(in) == 0 ? 2 : 4);
    for (Box box : Box.split(in)) {
      ByteBuffer entry = box.read();
      int version = version(entry);
      if (version >= 2) {
        long item = Bytes.unsigned(entry, version == 2 ? 2 : 4);
        Bytes.skip(entry, 2);
        types.put(item, Bytes.code(entry));
      }
    }
  }

  private void readLocations(ByteBuffer in) throws IOException {
    int version = version(in);
    int idSize = version < 2 ? 2 : 4;
    // Four bits each: the sizes of an offset, a length, the base offset and an index.
    int sizes = in.getChar();
    for (int i = count(in, idSize); i > 0; i--) {
      long item = Bytes.unsigned(in, idSize);
      int method = version == 0 ? 0 : in.getChar() & 15;
      boolean inThisFile = in.getChar() == 0;
      long base = Bytes.unsigned(in, (sizes >> 4) & 15);
      List<Extent> extents = new ArrayList<>();
      for (int j = count(in, 2); j > 0; j--) {
        Bytes.skip(in, version == 0 ? 0 : sizes & 15);
        long offset = base + Bytes.unsigned(in, sizes >> 12);
        extents.add(new Extent(offset, Bytes.unsigned(in, (sizes >> 8) & 15)));
      }
      if (inThisFile) {
        locations.put(item, new Location(method, extents));
      }
    }
  }

  private void readProperties(List<Box> boxes) throws IOException {
    List<Box> all = Box.split(Box.require(boxes, "ipco"));
    for (Box box : boxes) {
      if (box.type().equals("ipma")) {
        readAssociations(box.read(), all);
      }
    }
  }

  private void readAssociations(ByteBuffer in, List<Box> all) throws IOException {
    int versionAndFlags = in.getInt();
    boolean wide = (versionAndFlags & 1) != 0;
    for (int i = count(in, 4); i > 0; i--) {
      long item = Bytes.unsigned(in, versionAndFlags >>> 24 == 0 ? 2 : 4);
      List<Box> own = properties.computeIfAbsent(item, unused -> new ArrayList<>());
      for (int j = count(in, 1); j > 0; j--) {
        // Counted from 1, below a bit that marks the property as essential.
        int index = wide ? in.getChar() & 0x7fff : in.get() & 0x7f;
        if (index >= 1 && index <= all.size()) {
          own.add(all.get(index - 1));
        }
      }
    }
  }

  private void readReferences(ByteBuffer in) throws IOException {
    int idSize = version(in) == 0 ? 2 : 4;
    for (Box box : Box.split(in)) {
      ByteBuffer entry = box.read();
      long from = Bytes.unsigned(entry, idSize);
      List<Long> to = new ArrayList<>();
      for (int i = count(entry, 2); i > 0; i--) {
        to.add(Bytes.unsigned(entry, idSize));
      }
      references.add(new Reference(box.type(), from, to));
    }
  }

  /** Entries may take no bytes at all, so the file's length does not bound them. */
  private int count(ByteBuffer in, int size) throws IOException {
    long count = Bytes.unsigned(in, size);
    if (count > MAX_ENTRIES - entries) {
      throw new IOException("it lists too many items");
    }
    entries += (int) count;
    return (int) count;
  }

  private static int version(ByteBuffer in) {
    return in.getInt() >>> 24;
  }
}
