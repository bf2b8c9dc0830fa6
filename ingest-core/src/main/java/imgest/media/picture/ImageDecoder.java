package imgest.media.picture;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Framing;
import imgest.media.Pixels;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.commons.io.function.IOSupplier;

/** Decodes a file by its content, whatever its name says. Thread-safe. */
public final class ImageDecoder {
  /** Rises when files that used to fail may now decode, so that they are tried again. */
  public static final int REVISION = 4;

  public static final long DEFAULT_MAX_PIXELS = 250_000_000;

  private ImageDecoder() {}

  /** Whether a file that starts with these 64 bytes is a picture, of a supported format or not. */
  public static boolean looksLikeImage(byte[] first64Bytes) {
    return Format.of(first64Bytes).isPicture();
  }

  /** Decodes a picture of up to {@link #DEFAULT_MAX_PIXELS}. */
  public static DecodedImage decode(byte[] file, BiFunction<Integer, Integer, Framing> framer) {
    return decode(file, framer, DEFAULT_MAX_PIXELS);
  }

  /**
   * Decodes the picture, and frames it as the function says for its upright width and height. Waits
   * while other decodes hold the memory that it needs.
   *
   * @throws ImgestException with the bare reason, and {@link ErrorCode#IMAGE_TOO_LARGE} for a
   *     picture over the limit or beyond this process's memory, {@link ErrorCode#INTERRUPTED} if
   *     the thread is interrupted, or else {@link ErrorCode#BAD_IMAGE}
   */
  public static DecodedImage decode(
      byte[] file, BiFunction<Integer, Integer, Framing> framer, long maxPixels) {
    if (file.length == 0) {
      throw bad("the file is empty");
    }
    Format format = Format.of(file);
    return decode(format, () -> open(format, file), framer, maxPixels);
  }

  /** Decodes what a codec holds, which is opened here so that its faults are explained too. */
  static DecodedImage decode(
      Format format,
      IOSupplier<Codec> opening,
      BiFunction<Integer, Integer, Framing> framer,
      long maxPixels) {
    return explaining(
        format,
        () -> {
          Codec codec = opening.get();
          requireWithin(maxPixels, codec);
          return decode(codec, codec instanceof RawCodec ? Format.RAW : format, framer);
        });
  }

  /** Turns whatever a step of decoding throws into an error with the bare reason. */
  static <T> T explaining(Format format, IOSupplier<T> step) {
    try {
      return step.get();
    } catch (ImgestException e) {
      throw e;
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      // Decoders meet damage with unchecked exceptions too, and some wrap whatever they catch.
      throw explained(format, e);
    }
  }

  /**
   * Returns a JPEG as programs see it that ignore its colour profile, or nothing if it has none.
   */
  public static Optional<byte[]> withoutProfile(byte[] file) {
    return Optional.of(file)
        .filter(bytes -> Format.of(bytes) == Format.JPEG)
        .map(bytes -> JpegStream.without(JpegStream.PROFILE, bytes))
        .filter(bytes -> bytes != file);
  }

  /**
   * Frames pixels that were decoded elsewhere. They are stretched to the framing, whatever their
   * shape.
   */
  public static Pixels framed(Pixels stored, Orientation orientation, Framing upright) {
    Picture picture = new Picture(stored, 1, stored.width(), stored.height(), Header.NO_PROFILE);
    return orientation.upright(Resampler.resize(picture, orientation.asStored(upright)));
  }

  private static DecodedImage decode(
      Codec codec, Format format, BiFunction<Integer, Integer, Framing> framer) throws IOException {
    Header header = codec.header();
    Orientation orientation = header.exif().orientation();
    int across = (int) Math.round(header.width() * Math.max(1, 1 / codec.pixelHeight()));
    int down = (int) Math.round(header.height() * Math.max(1, codec.pixelHeight()));
    int width = orientation.transposed() ? down : across;
    int height = orientation.transposed() ? across : down;
    Framing framing = orientation.asStored(framer.apply(width, height));
    Pixels upright =
        MemoryBudget.SHARED.run(
            memory -> orientation.upright(new Visible(framing, memory).of(codec)));
    String name = format.name().toLowerCase(Locale.ROOT);
    return new DecodedImage(upright, width, height, name, header.exif().capturedAt());
  }

  static Codec open(Format format, byte[] file) throws IOException {
    return switch (format) {
      case JPEG -> new JpegCodec(file);
      case PNG -> new PngCodec(file);
      case WEBP -> new WebpCodec(file);
      case GIF -> new GifCodec(file);
      case BMP -> new BmpCodec(file);
      case TIFF -> new TiffFile(file).firstPicture();
      case RAW -> RawCodec.of(file);
      case PSD -> new PsdCodec(file);
      case JPEG_2000 -> new Jpeg2000Codec(file);
      case HEIC, AVIF -> new HeifCodec(file);
      case JPEG_XL, JPEG_XR, ICO, NETPBM, OPEN_EXR, QOI, SVG -> throw unsupported(format.title());
      case VIDEO, TEXT -> throw bad("its content is " + format.title() + ", not an image");
      case UNKNOWN -> throw bad("its content is not an image");
    };
  }

  private static void requireWithin(long maxPixels, Codec codec) {
    if (codec.codedPixels() > maxPixels) {
      throw new ImgestException(
          ErrorCode.IMAGE_TOO_LARGE,
          "%sx%s is over the limit of %s megapixels; raise it with --max-megapixels"
              .formatted(
                  codec.header().width(),
                  codec.header().height(),
                  BigDecimal.valueOf(maxPixels, 6).stripTrailingZeros().toPlainString()));
    }
  }

  private static ImgestException explained(Format format, Throwable error) {
    Throwable cause = error;
    while (cause.getCause() != null && !(cause instanceof EOFException)) {
      cause = cause.getCause();
    }
    if (cause instanceof OutOfMemoryError) {
      return MemoryBudget.exhausted("more memory", error);
    }
    boolean cut = cause instanceof EOFException || cause instanceof BufferUnderflowException;
    String reason = cut ? "the file is cut short" : ImgestException.reason(cause);
    // The JVM's words for an index out of bounds or a null mean nothing to whoever owns the file.
    if (cause instanceof IndexOutOfBoundsException || cause instanceof NullPointerException) {
      reason = "its structure is invalid";
    }
    return new ImgestException(
        ErrorCode.BAD_IMAGE, "damaged " + format.title() + ": " + reason, error);
  }

  static ImgestException unsupported(String kind) {
    return bad(kind + " is not supported");
  }

  private static ImgestException bad(String reason) {
    return new ImgestException(ErrorCode.BAD_IMAGE, reason);
  }
}
