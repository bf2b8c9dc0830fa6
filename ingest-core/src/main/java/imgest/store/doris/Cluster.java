package imgest.store.doris;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a cluster, and as whom.
 *
 * @param query the FEs' query ports, as {@code host:port}
 * @param http the FEs' HTTP ports, as URLs
 * @param backends the BEs to load into, as URLs; if empty, the FE names one
 * @param tls whether the query port must speak TLS, with a certificate that is checked
 * @param caFile the authorities to trust instead of Java's own
 */
public record Cluster(
    String user,
    List<String> query,
    List<String> http,
    List<String> backends,
    boolean tls,
    @Nullable Path caFile) {
  private static final int QUERY_PORT = 9030;
  private static final int HTTP_PORT = 8030;
  private static final int HTTPS_PORT = 8050;
  private static final int BACKEND_PORT = 8040;
  private static final Pattern ENDPOINT =
      Pattern.compile("(?i)(?:(https?)://)?([\\w.-]+|\\[[0-9a-f:.]+])(?::(\\d{1,5}))?/?");

  /** Reads comma-separated addresses. Without HTTP addresses, the query hosts' are taken. */
  public static Cluster of(String user, String query, String http, String backends, boolean tls) {
    String scheme = tls ? "https" : "http";
    List<HttpUrl> queryUrls = endpoints(query, scheme, QUERY_PORT, QUERY_PORT);
    List<HttpUrl> httpUrls =
        http.isEmpty()
            ? queryUrls.stream()
                .map(
                    url ->
                        url.newBuilder().scheme(scheme).port(tls ? HTTPS_PORT : HTTP_PORT).build())
                .toList()
            : endpoints(http, scheme, HTTP_PORT, HTTPS_PORT);
    return new Cluster(
        user,
        queryUrls.stream().map(Cluster::hostAndPort).toList(),
        origins(httpUrls),
        backends.isEmpty()
            ? List.of()
            : origins(endpoints(backends, scheme, BACKEND_PORT, BACKEND_PORT)),
        tls,
        null);
  }

  public Cluster trusting(@Nullable Path authorities) {
    return authorities == null ? this : new Cluster(user, query, http, backends, tls, authorities);
  }

  /** Returns the cluster with its FEs queried on this port. */
  public Cluster queriedAt(int port) {
    List<String> moved =
        query.stream()
            .map(address -> address.replaceFirst("\\d+$", String.valueOf(port)))
            .distinct()
            .toList();
    return new Cluster(user, moved, http, backends, tls, caFile);
  }

  /** Returns the cluster as seen through one FE's query port. */
  Cluster through(String queryAddress) {
    return new Cluster(user, List.of(queryAddress), http, backends, tls, caFile);
  }

  private static List<String> origins(List<HttpUrl> urls) {
    return urls.stream().map(url -> url.scheme() + "://" + hostAndPort(url)).distinct().toList();
  }

  private static List<HttpUrl> endpoints(String list, String scheme, int plainPort, int tlsPort) {
    // A Chinese keyboard types the full-width comma and colon.
    return Stream.of(list.replace('：', ':').split("[,，]", -1))
        .map(text -> endpoint(text.strip(), scheme, plainPort, tlsPort))
        .toList();
  }

  private static HttpUrl endpoint(String text, String defaultScheme, int plainPort, int tlsPort) {
    Matcher parts = ENDPOINT.matcher(text);
    HttpUrl url = null;
    if (parts.matches()) {
      String scheme = requireNonNullElse(parts.group(1), defaultScheme);
      int defaultPort = scheme.equalsIgnoreCase("https") ? tlsPort : plainPort;
      url =
          HttpUrl.parse(
              scheme
                  + "://"
                  + parts.group(2)
                  + ":"
                  + requireNonNullElse(parts.group(3), defaultPort));
    }
    if (url == null) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use the Doris address \"%s\". Write HOST or HOST:PORT, with commas between several."
              .formatted(text.substring(text.lastIndexOf('@') + 1).replaceFirst("\\?.*", "")));
    }
    return url;
  }

  static String hostAndPort(HttpUrl url) {
    return (url.host().contains(":") ? "[" + url.host() + "]" : url.host()) + ":" + url.port();
  }
}
