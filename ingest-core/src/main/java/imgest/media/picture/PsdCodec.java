package imgest.media.picture;

import com.twelvemonkeys.imageio.plugins.psd.PSDImageReaderSpi;
import imgest.media.Framing;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Reads the flattened picture that Photoshop saves beside the layers, with TwelveMonkeys. */
final class PsdCodec implements Codec {
  private final byte[] file;
  private final Header header;
  private final int bitsPerPixel;

  PsdCodec(byte[] file) {
    // After the signature and the version: the channels, the height, the width, and bits a sample.
    ByteBuffer in = ByteBuffer.wrap(file);
    this.file = file;
    this.header = new Header(in.getInt(18), in.getInt(14), Exif.NONE, Header.NO_PROFILE);
    this.bitsPerPixel = Math.min(5, in.getChar(12)) * in.getChar(22);
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    // To convert colours, the reader keeps the file's samples beside its picture.
    int step = ImageIoInput.reserve(header, 2 * bitsPerPixel, 0, memory);
    try (ImageIoInput input = new ImageIoInput(new PSDImageReaderSpi(), file)) {
      return input.read(header, step, backdrop, null, Header.NO_PROFILE);
    }
  }

  @Override
  public boolean holdsMore() {
    return true;
  }
}
