package imgest.io;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a user probably meant. */
public final class NearestName {
  private static final int LONGEST_COMPARED = 60;

  private NearestName() {}

  /** Takes at least one valid name. Letter case makes no difference. */
  public static String to(String typed, Collection<String> valid) {
    String name = StringUtils.left(typed, LONGEST_COMPARED).toLowerCase(Locale.ROOT);
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return Collections.min(
        valid,
        Comparator.comparing(
            other -> other.toLowerCase(Locale.ROOT),
            Comparator.comparing(
                    (String other) -> !other.startsWith(name) && !name.startsWith(other))
                .thenComparing(other -> distance.apply(name, other))));
  }

  /** Returns the nearest name if a typing error, or a word too few, can explain the difference. */
  public static Optional<String> ifClose(String typed, Collection<String> valid) {
    String word =
        StringUtils.left(StringUtils.stripStart(typed, "-"), LONGEST_COMPARED)
            .toLowerCase(Locale.ROOT);
    ToIntFunction<String> distance =
        name ->
            LevenshteinDistance.getDefaultInstance().apply(word, StringUtils.stripStart(name, "-"));
    return valid.stream()
        .filter(
            name ->
                word.length() > 1
                    && (distance.applyAsInt(name) <= (word.length() + 2) / 3
                        || (word.length() > 2 && name.contains(word))))
        .min(Comparator.comparingInt(distance));
  }
}
