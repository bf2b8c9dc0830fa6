package imgest.api.settings;

import imgest.api.ImgestException;
import imgest.api.RunReport.Skipped;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/**
 * Reads the words of {@link Setting#MEDIA}. Each stands for kinds of file that are otherwise
 * skipped.
 */
public final class MediaKinds {
  private MediaKinds() {}

  public static Set<Skipped> of(Setting<?> setting, String words) {
    Set<Skipped> kinds = EnumSet.noneOf(Skipped.class);
    for (String word : words.strip().toLowerCase(Locale.ROOT).split("[\\s,;]+", -1)) {
      kinds.addAll(
          switch (word) {
            case "video", "videos" -> Set.of(Skipped.VIDEO);
            case "document", "documents" -> Set.of(Skipped.DOCUMENT, Skipped.OFFICE);
            case "raw" -> Set.of(Skipped.RAW);
            case "archive", "archives" -> Set.of(Skipped.ARCHIVE);
            case "all" -> of(setting, "video,documents,raw,archives");
            default ->
                throw ImgestException.invalid(
                    "Cannot use %s %s. Write all, or some of video,documents,raw,archives.",
                    setting, words);
          });
    }
    return kinds;
  }
}
