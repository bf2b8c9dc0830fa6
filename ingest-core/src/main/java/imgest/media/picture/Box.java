package imgest.media.picture;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A box of the ISO base media file format, which HEIC and AVIF share with MP4. */
record Box(String type, ByteBuffer content) {
  private static final int MAX_CHILDREN = 1 << 17;

  /** Returns a view of the content, from its start. */
  ByteBuffer read() {
    return content.duplicate();
  }

  /** Splits the rest of the buffer. The last box may be cut, or be junk that a camera appended. */
  static List<Box> split(ByteBuffer in) {
    List<Box> boxes = new ArrayList<>();
    while (in.remaining() >= 8 && boxes.size() < MAX_CHILDREN) {
      long size = Bytes.unsigned(in, 4);
      String type = Bytes.code(in);
      // A size of 0 means up to the end, and 1 that the real size follows.
      long length = size == 1 && in.remaining() >= 8 ? in.getLong() - 16 : size - 8;
      boxes.add(
          new Box(
              type,
              Bytes.take(in, length < 0 ? in.remaining() : Math.min(length, in.remaining()))));
    }
    return boxes;
  }

  static Optional<ByteBuffer> find(List<Box> boxes, String type) {
    return boxes.stream().filter(box -> box.type().equals(type)).findFirst().map(Box::read);
  }

  static ByteBuffer require(List<Box> boxes, String type) throws IOException {
    return find(boxes, type).orElseThrow(() -> new IOException("it has no " + type + " box"));
  }
}
