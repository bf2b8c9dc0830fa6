package imgest.io;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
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
}
