package imgest.source;

import imgest.io.Sha256;
import imgest.row.Version;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The labels of items that are not files with a size and a time. They are stored in {@code
 * item_version}.
 *
 * <pre>
 * url:DIGEST[ VALIDATOR]   a picture on the web, by its URL; then the ETag or date that it came with
 * row:DIGEST               a table's row, by its bytes, or by its file's path, size and time
 * member:DEPTH:DIGEST      an archive's member, by its bytes and columns
 * </pre>
 *
 * A member's depth is the number of segments of its key that lie inside the archive.
 */
public final class Versions {
  private static final int DIGITS = 32;
  private static final String URL = "url:";
  private static final String ROW = "row:";
  private static final Pattern OF_URL = Pattern.compile("(url:\\p{XDigit}{32})(?: (.*))?");
  private static final Pattern OF_MEMBER = Pattern.compile("member:(\\d{1,5}):\\p{XDigit}{32}");

  private Versions() {}

  public static Version ofUrl(String url) {
    return Version.labelled(URL + Sha256.hex(url).substring(0, DIGITS));
  }

  public static Version ofRow(byte[] identity) {
    return Version.labelled(ROW + Sha256.hex(identity).substring(0, DIGITS));
  }

  public static Version ofMember(String name, byte[] content, String columns) {
    int depth = 1 + StringUtils.countMatches(name, '/');
    String digest = Sha256.hex(Sha256.hex(content) + columns).substring(0, DIGITS);
    return Version.labelled("member:" + depth + ":" + digest);
  }

  public static boolean isOfUrl(Version version) {
    return version.label().startsWith(URL) && OF_URL.matcher(version.label()).matches();
  }

  /** Says whether a row came out of a table or an archive, so that its key names no file. */
  public static boolean isContained(@Nullable Version version) {
    return version != null
        && !version.label().isEmpty()
        && (version.label().startsWith(ROW) || OF_MEMBER.matcher(version.label()).matches());
  }

  /** Returns the key of the archive that an item came out of, if it is a member. */
  public static Optional<String> archiveOf(String item, @Nullable Version version) {
    Matcher member = OF_MEMBER.matcher(version == null ? "" : version.label());
    int end =
        member.matches()
            ? StringUtils.lastOrdinalIndexOf(item, "/", Integer.parseInt(member.group(1)))
            : -1;
    return end > 0 ? Optional.of(item.substring(0, end)) : Optional.empty();
  }

  public static Version validated(Version version, String validator) {
    return validator.isEmpty() ? version : Version.labelled(version.label() + " " + validator);
  }

  /** Returns a stored version as a scan gives it, which knows no validator. */
  public static Version bare(Version version) {
    return isOfUrl(version)
        ? Version.labelled(StringUtils.substringBefore(version.label(), ' '))
        : version;
  }

  public static String validator(Version version) {
    return isOfUrl(version) ? StringUtils.substringAfter(version.label(), ' ') : "";
  }
}
