package imgest.media.picture;

import imgest.media.Framing;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.imageio.ImageTypeSpecifier;

/** Reads PNG with the JDK's reader, which gives an animation's default picture. */
final class PngCodec implements Codec {
  /** A gamma in this range means an ordinary picture, whose samples are taken as sRGB. */
  private static final double LEAST_USUAL_GAMMA = 0.35;

  private static final double MOST_USUAL_GAMMA = 0.7;

  private final PngChunks chunks;
  private final Header header;
  private final int depth;
  private final boolean grey;

  PngCodec(byte[] file) throws IOException {
    this.chunks = PngChunks.of(file);
    if (chunks.first("CgBI").isPresent()) {
      throw ImageDecoder.unsupported("Apple's own kind of PNG (CgBI)");
    }
    if (chunks.isCut()) {
      throw new EOFException();
    }
    ByteBuffer size =
        ByteBuffer.wrap(
            chunks.first("IHDR").orElseThrow(() -> new IOException("it has no header")));
    Exif exif =
        chunks
            .first("eXIf")
            .or(() -> chunks.rawProfile("exif"))
            .or(() -> chunks.rawProfile("APP1"))
            .map(Exif::ofBlock)
            .orElse(Exif.NONE);
    this.header =
        new Header(
            size.getInt(),
            size.getInt(),
            exif.orXmp(
                chunks.text("XML:com.adobe.xmp").or(() -> chunks.rawProfile("xmp")).orElse(null)),
            hdr().isPresent() ? Header.NO_PROFILE : chunks.profile().orElse(Header.NO_PROFILE));
    this.depth = size.get();
    // The second bit of the colour type means colour.
    this.grey = (size.get() & 2) == 0;
  }

  @Override
  public Header header() {
    return header;
  }

  /** Only a fax is believed. Viewers ignore the resolution, so it is wrong in many other files. */
  @Override
  public double pixelHeight() {
    return chunks
        .first("pHYs")
        .filter(chunk -> depth == 1 && chunk.length >= 8)
        .map(ByteBuffer::wrap)
        .map(in -> Header.pixelHeight(in.getInt(), in.getInt()))
        .orElse(1.0);
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    try (ImageIoInput input = new ImageIoInput(ImageIoPlugins.PNG, chunks.bare())) {
      ImageTypeSpecifier type = input.reader().getImageTypes(0).next();
      int step = ImageIoInput.reserve(header, ImageIoInput.bitsPerPixel(type), 0, memory);
      Picture picture = input.read(header, step, backdrop, type, header.profile());
      hdr()
          .ifPresentOrElse(
              coding -> Light.toneMap(picture.pixels(), coding),
              () -> gamma().ifPresent(gamma -> Light.undoGamma(picture.pixels(), gamma)));
      return picture;
    }
  }

  private Optional<ColourCoding> hdr() {
    return chunks
        .first("cICP")
        .filter(codes -> codes.length == 4)
        .map(codes -> new ColourCoding(codes[0], codes[1], codes[2], true))
        .filter(ColourCoding::isHdr);
  }

  /** Returns a gamma that is unusual, and that no better description of the colours overrules. */
  private Optional<Double> gamma() {
    return chunks
        .first("gAMA")
        .filter(
            chunk ->
                chunk.length == 4
                    && Stream.of("sRGB", "iCCP", "cICP")
                        .allMatch(type -> chunks.first(type).isEmpty()))
        .map(chunk -> ByteBuffer.wrap(chunk).getInt() / 100_000.0)
        .filter(
            gamma ->
                gamma > 0.05
                    && gamma < 10
                    && (gamma < LEAST_USUAL_GAMMA || gamma > MOST_USUAL_GAMMA));
  }

  /** FFmpeg takes the chunks before the first frame once, and then each frame from its fcTL on. */
  @Override
  public List<Codec> laterFrames() {
    List<List<PngChunks.Chunk>> frames = new ArrayList<>(List.of(new ArrayList<>()));
    for (PngChunks.Chunk chunk : chunks.all()) {
      if (chunk.type().equals("fcTL")) {
        frames.add(new ArrayList<>());
      }
      if (frames.size() > 1 || !chunk.type().equals("IDAT")) {
        frames.get(frames.size() - 1).add(chunk);
      }
    }
    return frames.size() == 1
        ? List.of()
        : AnimationFrame.later(
            header,
            "apng",
            chunks.joined(frames.get(0), 0, 0),
            frames.stream().skip(1).map(frame -> chunks.joined(frame, 0, 0)).toList());
  }

  @Override
  public boolean holdsMore() {
    return chunks.first("acTL").isPresent() || (depth > 8 && grey);
  }
}
