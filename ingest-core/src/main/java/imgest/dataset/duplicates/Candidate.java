package imgest.dataset.duplicates;

import static java.util.Objects.requireNonNullElse;

import imgest.api.Metadata;
import imgest.media.Media;
import imgest.media.Medium;
import imgest.media.picture.Traits;
import imgest.row.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Some content that may have copies, with the stored items that have it. */
final class Candidate {
  final Medium medium;
  final List<Holder> holders = new ArrayList<>(1);
  final List<Link> links = new ArrayList<>(0);

  /** The ids of its frames or pages, in order. A picture has none. */
  List<String> parts = List.of();

  @Nullable Double seconds;

  /** The hash of its bytes, as stored or else as read. */
  volatile @Nullable String hash;

  /** What a look at a picture's file has shown. */
  volatile byte @Nullable [] outline;

  volatile boolean flat;

  volatile @Nullable Traits traits;

  /** Another candidate that the vectors put near this one. */
  record Link(Candidate other, float cosine) {}

  /** What has become of an item's file. */
  enum State {
    /** It has been read, and is what its row was made from. */
    PRESENT,
    /** It is gone, or has changed. */
    STALE,
    /** Its folder is not there either, which may be a volume that is not mounted. */
    NOWHERE,
    UNREADABLE
  }

  /** A stored item, by its key and its path on this machine. */
  static final class Holder {
    final String key;
    final String path;
    final boolean inFolder;
    final @Nullable Integer width;
    final @Nullable Integer height;
    volatile @Nullable Version stamp;
    volatile State state = State.UNREADABLE;

    /** Is equal for all the names of one file. */
    volatile Object file;

    volatile boolean isLink;
    volatile boolean inArchive;
    volatile long pixels;

    Holder(String key, String path, boolean inFolder, Metadata stored) {
      this.key = key;
      this.path = path;
      this.file = path;
      this.inFolder = inFolder;
      this.width = stored.imageWidth();
      this.height = stored.imageHeight();
      this.pixels = width == null || height == null ? 0 : (long) width * height;
      this.stamp =
          stored.fileSize() == null
              ? null
              : new Version(stored.fileSize(), requireNonNullElse(stored.fileMtimeMs(), 0L));
    }
  }

  Candidate(Medium medium, @Nullable String hash) {
    this.medium = medium;
    this.hash = hash;
  }

  long pixels() {
    return holders.stream().mapToLong(holder -> holder.pixels).max().orElse(0);
  }

  boolean isStale() {
    return holders.stream().allMatch(holder -> holder.state == State.STALE);
  }

  boolean isPicture() {
    return medium.equals(Media.PICTURE);
  }

  /** Returns an item whose file can be read for it. */
  Optional<Holder> present() {
    return holders.stream().filter(holder -> holder.state == State.PRESENT).findFirst();
  }
}
