package imgest.model.hub;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.io.EnvironmentProxies;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Speaks the hub's {@code resolve} protocol. An {@link IOException} is worth another attempt. */
final class HubClient {
  private static final int MAX_REDIRECTS = 10;
  private static final RetryPolicy<Object> RETRY =
      RetryPolicy.builder()
          .handle(IOException.class)
          .withBackoff(Duration.ofMillis(300), Duration.ofSeconds(5), 3)
          .withJitter(0.25)
          .withMaxAttempts(4)
          .withMaxDuration(Duration.ofSeconds(20))
          .build();

  private final HttpUrl endpoint;
  private final Optional<String> token;
  private final EnvironmentProxies proxies;
  private final OkHttpClient metadataClient;
  private final OkHttpClient contentClient;

  HubClient(HubSettings settings) {
    endpoint = parseEndpoint(settings.endpoint());
    token = settings.token();
    proxies = new EnvironmentProxies(settings.environment());
    // Refuses an unusable proxy here, rather than on one of OkHttp's connecting threads.
    proxies.proxyFor(endpoint);
    contentClient =
        new OkHttpClient.Builder()
            .proxySelector(proxies)
            .proxyAuthenticator(proxies)
            .connectTimeout(Duration.ofSeconds(8))
            .readTimeout(settings.timeout("HF_HUB_DOWNLOAD_TIMEOUT", 15))
            .build();
    metadataClient =
        contentClient
            .newBuilder()
            .followRedirects(false)
            .readTimeout(settings.timeout("HF_HUB_ETAG_TIMEOUT", 10))
            .build();
  }

  /** Returns the endpoint as it may be printed. */
  String address() {
    HttpUrl printable = endpoint.newBuilder().username("").password("").query(null).build();
    return printable.toString().replaceFirst("/+$", "");
  }

  RemoteFile.Answer describe(RemoteFile file) {
    return retrying(file, () -> followHeads(file));
  }

  /**
   * Opens the content from an offset, which the server may ignore. Each call starts at the hub,
   * because the signed address that it redirects to expires. OkHttp drops the token on a redirect
   * to another scheme, host or port.
   */
  Response open(RemoteFile file, long offset) throws IOException {
    Request.Builder request = request(url(file));
    if (offset > 0) {
      request.header("Range", "bytes=" + offset + "-");
    }
    Response response = contentClient.newCall(request.build()).execute();
    if (!response.isSuccessful() && !(response.code() == 416 && offset > 0)) {
      response.close();
      throw refusal(file, response);
    }
    return response;
  }

  <T> T retrying(RemoteFile file, CheckedSupplier<T> attempt) {
    try {
      return Failsafe.with(RETRY).get(attempt);
    } catch (FailsafeException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw Failures.interrupted(file.action());
      }
      String route =
          proxies.proxyFor(endpoint).map(proxy -> " through the proxy " + proxy.host()).orElse("");
      String reason = ImgestException.reason(Objects.requireNonNullElse(e.getCause(), e));
      throw Failures.cannot(
          file.action(),
          "%s is unreachable%s (%s)".formatted(address(), route, withoutQueries(reason)),
          Message.of("Check the network and run again, %s", Failures.OTHER_SOURCES));
    }
  }

  /** Gathers the headers along the redirects, but stops short of the CDN, whose etag is its own. */
  private RemoteFile.Answer followHeads(RemoteFile file) throws IOException {
    HttpUrl url = url(file);
    String commit = null;
    String etag = null;
    for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
      try (Response response = metadataClient.newCall(request(url).head().build()).execute()) {
        commit = commit != null ? commit : commitOf(file, response);
        etag = etag != null ? etag : response.header("X-Linked-Etag");
        if (Refusals.meansNoSuchFile(response)) {
          return new RemoteFile.Absent(commit);
        }
        long linkedSize = number(response, "X-Linked-Size");
        if (response.isSuccessful()) {
          long size = linkedSize >= 0 ? linkedSize : number(response, "Content-Length");
          return present(file, commit, etag != null ? etag : response.header("ETag"), size);
        }
        String location = response.header("Location");
        url = response.isRedirect() && location != null ? url.resolve(location) : null;
        if (url == null) {
          throw refusal(file, response);
        }
        if (commit != null && etag != null && linkedSize >= 0) {
          return present(file, commit, etag, linkedSize);
        }
      }
    }
    throw new ProtocolException("too many redirects");
  }

  private RemoteFile.Present present(
      RemoteFile file, @Nullable String commit, @Nullable String etag, long size) {
    String blobName = etag == null ? "" : etag.replaceFirst("^W/", "").replace("\"", "");
    if (commit == null || !blobName.matches("[\\w-]{1,128}")) {
      throw notAHub(file);
    }
    return new RemoteFile.Present(commit, blobName, size);
  }

  private @Nullable String commitOf(RemoteFile file, Response response) {
    String commit = response.header("X-Repo-Commit");
    if (commit != null && !Checksums.isGitId(commit)) {
      throw notAHub(file);
    }
    return commit;
  }

  private ImgestException notAHub(RemoteFile file) {
    return Failures.cannot(
        file.action(),
        address() + " did not answer with a usable commit and etag, as a model hub does",
        Message.of("Check HF_ENDPOINT and any proxy, or give %s a local folder", Setting.MODEL));
  }

  private ImgestException refusal(RemoteFile file, Response response) throws IOException {
    if (response.code() >= 500 || response.code() == 408 || response.code() == 429) {
      throw new IOException("HTTP " + response.code());
    }
    return Refusals.explain(file, response, address(), token.isPresent());
  }

  private HttpUrl url(RemoteFile file) {
    return endpoint
        .newBuilder()
        .addPathSegments(file.repository())
        .addPathSegment("resolve")
        .addPathSegment(file.revision())
        .addPathSegments(file.name())
        .build();
  }

  private Request.Builder request(HttpUrl url) {
    // Sizes and offsets must count the file's own bytes, not compressed ones.
    Request.Builder request =
        new Request.Builder()
            .url(url)
            .header("User-Agent", "imgest")
            .header("Accept-Encoding", "identity");
    if (url.scheme().equals(endpoint.scheme())
        && url.host().equals(endpoint.host())
        && url.port() == endpoint.port()) {
      token.ifPresent(secret -> request.header("Authorization", "Bearer " + secret));
    }
    return request;
  }

  private static long number(Response response, String header) {
    String value = response.header(header);
    return value != null && value.matches("\\d{1,18}") ? Long.parseLong(value) : -1;
  }

  /** The signature of a signed address is in its query. */
  private static String withoutQueries(String message) {
    return message.replaceAll("\\?\\S*", "");
  }

  private static HttpUrl parseEndpoint(String text) {
    HttpUrl url = HttpUrl.parse(text.replaceFirst("/+$", ""));
    if (url == null) {
      throw Failures.cannot(
          "use HF_ENDPOINT",
          text.matches("(?i)https?://.*")
              ? "it is not a valid address"
              : "it does not start with https:// or http://",
          "Write it like https://mirror.example.com");
    }
    return url;
  }
}
