package imgest.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.Authenticator;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.Route;
import org.jspecify.annotations.Nullable;

/** The proxy variables that Python and curl obey, and that the JVM by itself does not. */
public final class EnvironmentProxies extends ProxySelector implements Authenticator {
  private static final String CREDENTIALS_HEADER = "Proxy-Authorization";

  private final Map<String, String> environment;

  private final ErrorCode unusable;

  /** For a model's hub or server. */
  public EnvironmentProxies(Map<String, String> environment) {
    this(environment, ErrorCode.MODEL_UNAVAILABLE);
  }

  /** A proxy that cannot be used fails with this code. */
  public EnvironmentProxies(Map<String, String> environment, ErrorCode unusable) {
    this.unusable = unusable;
    this.environment = environment;
  }

  /** Returns the value of the first of these variables that is set. */
  private Optional<String> variable(String... names) {
    return Stream.of(names)
        .map(name -> environment.getOrDefault(name, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  /** Returns a client that goes through the proxy which the environment names for this address. */
  public static OkHttpClient.Builder clientFor(HttpUrl target, Map<String, String> environment) {
    EnvironmentProxies proxies = new EnvironmentProxies(environment);
    // Refuses an unusable proxy here, rather than on one of OkHttp's connecting threads.
    proxies.proxyFor(target);
    return new OkHttpClient.Builder().proxySelector(proxies).proxyAuthenticator(proxies);
  }

  @Override
  public List<Proxy> select(URI uri) {
    return List.of(routeTo(HttpUrl.get(uri.toString())));
  }

  /** Returns the proxy for an address, or {@link Proxy#NO_PROXY}. */
  public Proxy routeTo(HttpUrl target) {
    return proxyFor(target)
        .map(url -> InetSocketAddress.createUnresolved(url.host(), url.port()))
        .map(address -> new Proxy(Proxy.Type.HTTP, address))
        .orElse(Proxy.NO_PROXY);
  }

  @Override
  public void connectFailed(URI uri, SocketAddress address, IOException error) {
    // There is no other proxy to prefer next time, and the request reports the error.
  }

  @Override
  public @Nullable Request authenticate(@Nullable Route route, Response challenge) {
    Request request = challenge.request();
    if (request.header(CREDENTIALS_HEADER) != null) {
      return null;
    }
    return proxyFor(request.url())
        .filter(proxy -> !proxy.username().isEmpty())
        .map(proxy -> Credentials.basic(proxy.username(), proxy.password(), UTF_8))
        .map(credentials -> request.newBuilder().header(CREDENTIALS_HEADER, credentials).build())
        .orElse(null);
  }

  public Optional<HttpUrl> proxyFor(HttpUrl target) {
    if (isExempt(target)) {
      return Optional.empty();
    }
    String name = target.scheme() + "_proxy";
    String upperName = name.toUpperCase(Locale.ROOT);
    return variable(name, upperName, "all_proxy", "ALL_PROXY")
        .map(value -> parse(value, upperName));
  }

  private boolean isExempt(HttpUrl target) {
    String exemptions = variable("no_proxy", "NO_PROXY").orElse("");
    for (String entry : exemptions.toLowerCase(Locale.ROOT).split(",", -1)) {
      String suffix = "." + entry.strip().replaceFirst("^\\*?\\.", "");
      String host = "." + target.host();
      if (suffix.equals(".*")
          || host.endsWith(suffix)
          || (host + ":" + target.port()).endsWith(suffix)) {
        return true;
      }
    }
    return false;
  }

  private HttpUrl parse(String value, String variable) {
    HttpUrl proxy = HttpUrl.parse(value.contains("://") ? value : "http://" + value);
    if (proxy == null || proxy.isHttps()) {
      // The value is left out: it may hold a password.
      throw new ImgestException(
          unusable,
          "Cannot use the proxy that the environment names: only http:// proxies are supported. Set %s to an address like http://proxy:3128."
              .formatted(variable));
    }
    return proxy;
  }
}
