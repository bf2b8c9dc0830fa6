package imgest.media.picture;

import imgest.api.Cursor;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Medium;
import imgest.media.Pages;
import imgest.media.Part;
import imgest.media.Pixels;
import imgest.row.Keys;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A TIFF as a document, with a part for each page. One with a single page stays a plain picture.
 */
public final class TiffMedium implements Medium {
  @Override
  public boolean takes(String key) {
    return Set.of("tif", "tiff").contains(Medium.extension(key));
  }

  @Override
  public Cursor<Part> parts(Blob content, Decoding decoding) {
    return pages(content.whole(), decoding).all();
  }

  @Override
  public Optional<Pixels> picture(Blob content, String id, Decoding decoding) {
    return pages(content.whole(), decoding).picture(id);
  }

  private static Pages pages(byte[] bytes, Decoding decoding) {
    TiffFile file =
        Format.of(bytes) == Format.TIFF
            ? ImageDecoder.explaining(Format.TIFF, () -> new TiffFile(bytes))
            : null;
    List<Integer> indexes =
        file == null ? List.of(0) : ImageDecoder.explaining(Format.TIFF, file::pages);
    if (file == null || indexes.size() == 1) {
      return Pages.of(
          1,
          decoding,
          page -> ImageDecoder.decode(bytes, decoding.framer(), decoding.maxPixels()).asPart(""),
          () -> {});
    }
    return Pages.of(
        indexes.size(),
        decoding,
        page ->
            ImageDecoder.decode(
                    Format.TIFF,
                    () -> new TiffCodec(file, indexes.get(page - 1)),
                    decoding.framer(),
                    decoding.maxPixels())
                .asPart(Keys.pageId(page)),
        () -> {});
  }
}
