package imgest.media.picture;

import com.twelvemonkeys.imageio.metadata.Directory;
import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tags of one picture in a TIFF. */
record TiffDirectory(Directory tags) {
  private static final int TAG_NEW_SUBFILE_TYPE = 254;
  private static final int TAG_DNG_VERSION = 50706;
  private static final long REDUCED = 1;
  private static final long MASK = 4;

  /** The photometric interpretations of a sensor's data: a colour filter array, and linear RAW. */
  private static final Set<Long> SENSOR_DATA = Set.of(32803L, 34892L);

  /** Says whether it is a page, and not a thumbnail or a mask of one. */
  boolean isPage() {
    return (number(TAG_NEW_SUBFILE_TYPE, 0) & (REDUCED | MASK)) == 0;
  }

  boolean holdsSensorData() {
    return SENSOR_DATA.contains(number(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 0));
  }

  /** Says whether a file that starts with this directory is a camera's RAW file. */
  boolean startsARawFile() {
    return has(TAG_DNG_VERSION)
        || holdsSensorData()
        || (has(TIFF.TAG_SUB_IFD)
            && (number(TAG_NEW_SUBFILE_TYPE, 0) == REDUCED || !has(TIFF.TAG_IMAGE_WIDTH)));
  }

  /** Returns the directories that hang from this one. */
  List<TiffDirectory> children() {
    Object value = value(TIFF.TAG_SUB_IFD);
    return (value instanceof Object[] several ? Stream.of(several) : Stream.ofNullable(value))
        .filter(Directory.class::isInstance)
        .map(child -> new TiffDirectory((Directory) child))
        .toList();
  }

  boolean has(int tag) {
    return value(tag) != null;
  }

  @Nullable Object value(int tag) {
    Entry entry = tags.getEntryById(tag);
    return entry == null ? null : entry.getValue();
  }

  long number(int tag, long absent) {
    long[] numbers = numbers(tag);
    return numbers.length == 0 ? absent : numbers[0];
  }

  /** A value is a boxed number, or an array of any primitive type. */
  long[] numbers(int tag) {
    Object value = value(tag);
    if (value instanceof Number number) {
      return new long[] {number.longValue()};
    }
    int count = value != null && value.getClass().isArray() ? Array.getLength(value) : 0;
    return IntStream.range(0, count).mapToLong(i -> Array.getLong(value, i)).toArray();
  }
}
