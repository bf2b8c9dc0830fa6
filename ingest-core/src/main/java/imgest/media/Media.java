package imgest.media;

import imgest.api.RunOptions;
import imgest.api.RunReport.Skipped;
import imgest.media.document.OfficeMedium;
import imgest.media.document.PdfMedium;
import imgest.media.picture.PictureMedium;
import imgest.media.picture.TiffMedium;
import imgest.media.video.VideoMedium;
import imgest.row.Column;
import imgest.row.Item;
import imgest.row.Keys;
import imgest.row.Row;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds an item's medium. What no other medium takes is a picture. */
public final class Media {
  public static final Medium PICTURE = new PictureMedium();

  private static final Medium TIFF_PAGES = new TiffMedium();
  private static final List<Medium> WITH_PARTS =
      Stream.concat(
              ServiceLoader.load(Medium.class, Medium.class.getClassLoader()).stream()
                  .map(ServiceLoader.Provider::get),
              Stream.of(new VideoMedium(), new PdfMedium(), new OfficeMedium(), TIFF_PAGES))
          .toList();

  private Media() {}

  /** Returns the medium that gives parts for an item with this name, if there is one. */
  public static Optional<Medium> withParts(String key) {
    for (Medium medium : WITH_PARTS) {
      if (medium.takes(key)) {
        return Optional.of(medium);
      }
    }
    return Optional.empty();
  }

  /** Says whether an item's rows may lie under {@linkplain Keys part keys}. */
  public static boolean mayHaveParts(String key) {
    return withParts(key).isPresent();
  }

  /** Returns the medium that a run reads an item with. */
  public static Medium of(Item item, RunOptions options) {
    Medium medium = withParts(item.key()).orElse(PICTURE);
    // An id says nothing about content, even if it ends like a file's name.
    boolean keyedById = item.columns().get(Column.ITEM_PATH) != null;
    boolean firstPageOnly =
        medium.equals(TIFF_PAGES)
            && !(options.takes(Skipped.DOCUMENT) && item.version().label().isEmpty());
    return keyedById || firstPageOnly ? PICTURE : medium;
  }

  /** Returns the medium that a row was made with. */
  public static Medium thatMade(Row row) {
    return Keys.isPart(row.key()) || row.get(Column.ITEM_PAGES) != null
        ? withParts(row.item()).orElse(PICTURE)
        : PICTURE;
  }

  /** Says whether a row is of a TIFF whose pages were never counted. */
  public static boolean mayLackPages(Row row) {
    return TIFF_PAGES.takes(row.key()) && thatMade(row).equals(PICTURE);
  }
}
