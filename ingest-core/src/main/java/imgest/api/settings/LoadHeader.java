package imgest.api.settings;

import imgest.api.ImgestException;
import java.io.Serializable;
import java.util.regex.Pattern;

/** A header that the user adds to every Stream Load. Its value may be a token. */
public record LoadHeader(String name, String value) implements Serializable {
  /** Setting one of these would change which rows a load keeps, or whether a retry is safe. */
  private static final Pattern OWN =
      Pattern.compile(
          "(?i)authorization|expect|content-length|transfer-encoding|label|format|columns|timeout|strict_mode|max_filter_ratio|read_json_by_line|strip_outer_array|jsonpaths|json_root|compress_type|partial_columns|unique_key_update_mode|partial_update_new_key_behavior|hidden_columns|merge_type|delete|where|group_commit|two_phase_commit|timezone|sql");

  static LoadHeader parse(String text) {
    String[] sides = text.split("[:=]", 2);
    return new LoadHeader(
        sides.length == 2 ? sides[0].strip() : "", sides[sides.length - 1].strip());
  }

  static void check(Setting<?> setting, LoadHeader header) {
    if (!header.name.matches("[\\w.-]+") || !header.value.matches("[ -~]*")) {
      throw ImgestException.invalid(
          "Cannot use that %s. Write NAME:VALUE, in ASCII and on one line.", setting);
    }
    if (OWN.matcher(header.name).matches()) {
      throw ImgestException.invalid(
          "Cannot set the load header %s: imgest depends on it to store each row once. Leave it"
              + " out.",
          header.name);
    }
  }

  @Override
  public String toString() {
    return name + ":***";
  }
}
