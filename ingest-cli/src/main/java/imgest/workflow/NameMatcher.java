package imgest.workflow;

import imgest.api.ImgestException;
import imgest.io.NearestName;
import java.util.Collection;
import java.util.Locale;

/** Matches a typed name with the valid ones. Letter case and - for _ make no difference. */
final class NameMatcher {
  private static final int LONGEST_SHOWN = 60;

  private NameMatcher() {}

  static String canonical(String typed) {
    return typed.strip().toLowerCase(Locale.ROOT).replace('-', '_');
  }

  /** Returns the valid name, or fails with the nearest one. */
  static String match(String typed, String what, Collection<String> valid) {
    String name = canonical(typed);
    if (valid.contains(name)) {
      return name;
    }
    if (name.contains("password")) {
      throw ImgestException.invalid(
          "A workflow holds no password. Set DORIS_PASSWORD, or use a catalog.");
    }
    String shown = name.substring(0, Math.min(name.length(), LONGEST_SHOWN));

    throw ImgestException.invalid(
        "There is no %s \"%s\". Did you mean %s? The valid names are %s."
            .formatted(what, shown, NearestName.to(shown, valid), String.join(", ", valid)));
  }
}
