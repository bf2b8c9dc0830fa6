package imgest.media.video;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.drew.imaging.quicktime.QuickTimeMetadataReader;
import com.drew.metadata.mov.metadata.QuickTimeMetadataDirectory;
import imgest.media.Blob;
import imgest.media.Medium;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Apple's Live Photo: a still and a short video of one name, which share an identifier. */
public final class LivePhoto {
  /** Its video lasts three seconds. */
  private static final long MAX_VIDEO_BYTES = 64 << 20;

  private LivePhoto() {}

  /** Returns the names that the still would have, if this file were the video of a Live Photo. */
  public static List<String> stillsOf(String name, long size) {
    String extension = Medium.extension(name);
    if (!Set.of("mov", "mp4").contains(extension) || size > MAX_VIDEO_BYTES) {
      return List.of();
    }
    String stem = name.substring(0, name.length() - extension.length());
    return Stream.of("HEIC", "heic", "JPG", "jpg", "JPEG", "jpeg").map(stem::concat).toList();
  }

  /** Says whether the two belong together. Cameras reuse names, so the name alone does not tell. */
  public static boolean isPair(Blob video, Supplier<byte[]> still) {
    return QuickTimeMetadataReader.readMetadata(video.stream())
        .getDirectoriesOfType(QuickTimeMetadataDirectory.class)
        .stream()
        .map(tags -> tags.getString(QuickTimeMetadataDirectory.TAG_CONTENT_IDENTIFIER))
        .anyMatch(
            id ->
                id != null
                    && id.length() >= 32
                    && new String(still.get(), ISO_8859_1).contains(id));
  }
}
