package imgest.store.doris;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table in a cluster: {@code doris://user@host:9030/db/table[?http=...&be=...&tls=true]}. */
public record DorisAddress(Cluster cluster, String database, String table) {
  private static final Pattern FORM =
      Pattern.compile("(?i)doris://(?:([^/?]*)@)?([^/?@]+)/([^/?]+)/([^/?]+)/?(?:\\?(.*))?");
  private static final Pattern WITH_PASSWORD = Pattern.compile("(?is)doris://[^/@]*:.*@.*");
  private static final List<String> PARAMETERS = List.of("http", "be", "tls");

  /** No error repeats the text, which may hold a password. */
  public static DorisAddress parse(String uri) {
    if (WITH_PASSWORD.matcher(uri).matches()
        || uri.toLowerCase(Locale.ROOT).contains("password=")) {
      throw invalid(
          "it holds a password, which others could see. Set DORIS_PASSWORD, or use"
              + " --password-file");
    }
    Matcher parts = FORM.matcher(uri.strip());
    if (!parts.matches()) {
      throw invalid("a part is missing or extra. Write doris://user@host:9030/database/table");
    }
    Map<String, String> parameters = new HashMap<>();
    for (String pair : parts.group(5) == null ? new String[0] : parts.group(5).split("&")) {
      String[] sides = pair.split("=", 2);
      if (sides.length < 2 || !PARAMETERS.contains(sides[0])) {
        throw invalid("after the ? it takes only " + String.join("=, ", PARAMETERS) + "=");
      }
      parameters.put(sides[0], decoded(sides[1]));
    }
    String tls = parameters.getOrDefault("tls", "false");
    if (!tls.matches("(?i)true|false")) {
      throw invalid("tls= takes true or false");
    }
    String user = decoded(requireNonNullElse(parts.group(1), "root"));
    return new DorisAddress(
        Cluster.of(
            user,
            parts.group(2),
            parameters.getOrDefault("http", ""),
            parameters.getOrDefault("be", ""),
            Boolean.parseBoolean(tls)),
        decoded(parts.group(3)),
        decoded(parts.group(4)));
  }

  private static String decoded(String part) {
    try {
      return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw invalid("a % does not start an escape. Write it as %25");
    }
  }

  private static ImgestException invalid(String causeAndRemedy) {
    return new ImgestException(
        ErrorCode.INVALID_ARGUMENT, "Cannot use the doris:// address: " + causeAndRemedy + ".");
  }

  /** Names the table the same for every user, and every order of its FEs. */
  public String name() {
    return "doris://" + Collections.min(cluster.query()) + "/" + database + "/" + table;
  }

  /** Returns what {@link #parse} reads back as this address, less its authorities. */
  public String uri() {
    return "doris://%s@%s/%s/%s?http=%s&be=%s&tls=%s"
        .formatted(
            encoded(cluster.user()),
            String.join(",", cluster.query()),
            encoded(database),
            encoded(table),
            String.join(",", cluster.http()),
            String.join(",", cluster.backends()),
            cluster.tls());
  }

  private static String encoded(String part) {
    return URLEncoder.encode(part, UTF_8).replace("+", "%20");
  }

  String sqlName() {
    return Sql.name(database) + "." + Sql.name(table);
  }
}
