package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** What a file holds, going by its first 64 bytes. */
enum Format {
  JPEG("JPEG"),
  PNG("PNG"),
  WEBP("WebP"),
  GIF("GIF"),
  BMP("BMP"),
  TIFF("TIFF"),
  HEIC("HEIC"),
  AVIF("AVIF"),
  JPEG_XL("JPEG XL"),
  JPEG_2000("JPEG 2000"),
  JPEG_XR("JPEG XR"),
  PSD("Photoshop PSD"),
  ICO("ICO"),
  NETPBM("Netpbm"),
  OPEN_EXR("OpenEXR"),
  QOI("QOI"),
  SVG("SVG"),
  RAW("camera RAW"),
  VIDEO("video or audio"),
  TEXT("HTML/text"),
  UNKNOWN("unknown");

  private static final int SIGNATURE_BYTES = 64;
  private static final Set<Integer> BMP_HEADER_SIZES = Set.of(12, 16, 40, 52, 56, 64, 108, 124);

  private final String title;

  Format(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  boolean isPicture() {
    return this != RAW && this != VIDEO && this != TEXT && this != UNKNOWN;
  }

  static Format of(byte[] file) {
    String head = new String(file, 0, Math.min(file.length, SIGNATURE_BYTES), ISO_8859_1);
    if (head.startsWith("ftyp", 4)) {
      return ofBrands(head.substring(0, Math.max(8, Math.min(head.length(), file[3] & 0xff))));
    }
    if (head.startsWith("RIFF")) {
      return head.startsWith("WEBP", 8) ? WEBP : VIDEO;
    }
    // Before TIFF, whose signature Canon's RAW files share.
    if (head.startsWith("II*\0") && head.startsWith("CR\2", 8)) {
      return RAW;
    }
    if (head.startsWith("BM") && head.length() >= 18) {
      if (BMP_HEADER_SIZES.contains(Bytes.littleEndian(file).getInt(14))) {
        return BMP;
      }
    }
    for (Format format : values()) {
      if (format.signatures().stream().anyMatch(head::startsWith)) {
        return format;
      }
    }
    // An icon's signature is mostly zeros, so its count of pictures must be plausible too.
    if (head.matches("(?s)\0\0\1\0[\1-\40]\0...\0[\0\1]\0.*")) {
      return ICO;
    }
    if (head.matches("(?s)P[1-6]\\s+(#|\\d+\\s+\\d).*")) {
      return NETPBM;
    }
    if (head.isEmpty() || head.chars().anyMatch(c -> c < ' ' && !Character.isWhitespace(c))) {
      return UNKNOWN;
    }
    return head.contains("<svg") ? SVG : TEXT;
  }

  private List<String> signatures() {
    return switch (this) {
      case JPEG -> List.of("\377\330\377");
      case PNG -> List.of("\211PNG\r\n\32\n");
      case GIF -> List.of("GIF87a", "GIF89a");
      case TIFF -> List.of("II*\0", "MM\0*", "II+\0", "MM\0+");
      case JPEG_XL -> List.of("\377\n", "\0\0\0\fJXL ");
      case JPEG_2000 -> List.of("\377O\377Q", "\0\0\0\fjP  ");
      case JPEG_XR -> List.of("II\274\1");
      case PSD -> List.of("8BPS\0");
      case OPEN_EXR -> List.of("v/1\1");
      case QOI -> List.of("qoif\0");
      case RAW ->
          List.of(
              "FUJIFILMCCD-RAW", "IIRO\10", "IIRS\10", "MMOR\0", "IIU\0", "II\32\0\0\0HEAPCCDR");
      case VIDEO -> List.of("\32E\337\243", "OggS", "FLV\1");
      case WEBP, BMP, HEIC, AVIF, ICO, NETPBM, SVG, TEXT, UNKNOWN -> List.of();
    };
  }

  /** HEIF shares its container with MP4; the brands in the first box tell them apart. */
  private static Format ofBrands(String box) {
    if (hasBrand(box, "avif", "avis")) {
      return AVIF;
    }
    if (hasBrand(box, "crx ")) {
      return RAW;
    }
    return hasBrand(box, "heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "mif3", "msf1")
        ? HEIC
        : VIDEO;
  }

  private static boolean hasBrand(String box, String... brands) {
    for (int at = 8; at + 4 <= box.length(); at += 4) {
      if (Arrays.asList(brands).contains(box.substring(at, at + 4))) {
        return true;
      }
    }
    return false;
  }
}
