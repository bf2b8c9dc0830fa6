package imgest.source.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.io.EnvironmentProxies;
import imgest.source.LocalFiles;
import imgest.source.Opener.Opened;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.ConnectionPool;
import okhttp3.Credentials;
import okhttp3.Dns;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okio.BufferedSource;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Downloads files by http and https. Thread-safe. A failure has the bare reason as its message, and
 * never the URL, whose query may hold a signature.
 */
public final class Fetcher implements AutoCloseable {
  /** How many threads should fetch. Each request is mostly a wait. */
  public static final int REQUESTS = 64;

  private static final int MAX_REDIRECTS = 10;
  private static final int MAX_VALIDATOR = 200;

  /** A whole download may take this many timeouts, so that a trickle cannot hold it for ever. */
  private static final int TIMEOUTS_A_CALL = 15;

  private static final Duration FIRST_DELAY = Duration.ofMillis(400);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(60);
  private static final Set<Integer> OVERLOADED = Set.of(408, 429, 502, 503, 504);
  private static final Pattern NUMERIC_HOST = Pattern.compile("(.*\\.)?(\\d+|0x\\p{XDigit}*)\\.?");

  private static final Pattern LOCAL_NAME =
      Pattern.compile("([^.]*|.*\\.(localhost|local|internal))\\.?");

  /** Each header that identifies a file's content, and the one that asks whether it still does. */
  private static final List<List<String>> VALIDATORS =
      List.of(List.of("ETag", "If-None-Match"), List.of("Last-Modified", "If-Modified-Since"));

  private final Predicate<InetAddress> allowed;
  private final EnvironmentProxies proxies;
  private final OkHttpClient direct;
  private final OkHttpClient proxied;
  private final Hosts hosts;
  private final RetryPolicy<Object> retries;

  /** What one request gave. */
  private sealed interface Answer {}

  private record Content(Optional<Opened> ifChanged) implements Answer {}

  private record Redirect(HttpUrl target) implements Answer {}

  /** Carries a failure that is worth another attempt. */
  private static final class PassingFault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    PassingFault(ErrorCode code, String reason) {
      super(new ImgestException(code, reason));
    }
  }

  public Fetcher(Settings settings, Map<String, String> environment) {
    this(
        settings,
        environment,
        settings.get(Setting.ALLOW_PRIVATE_URLS) ? any -> true : Addresses::isPublic);
  }

  Fetcher(Settings settings, Map<String, String> environment, Predicate<InetAddress> allowed) {
    Duration timeout = settings.get(Setting.URL_TIMEOUT);
    this.allowed = allowed;
    this.proxies = new EnvironmentProxies(environment, ErrorCode.SOURCE_UNAVAILABLE);
    this.proxied =
        new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .proxyAuthenticator(proxies)
            .followRedirects(false)
            .connectionPool(new ConnectionPool(REQUESTS, 1, TimeUnit.MINUTES))
            .connectTimeout(timeout)
            .readTimeout(timeout)
            .callTimeout(timeout.multipliedBy(TIMEOUTS_A_CALL))
            .build();
    // A name may answer differently the second time, so what is connected to is checked again.
    this.direct =
        proxied
            .newBuilder()
            .dns(host -> Dns.SYSTEM.lookup(host).stream().filter(allowed).toList())
            .build();
    this.hosts = new Hosts(settings.get(Setting.URL_CONNECTIONS));
    this.retries =
        RetryPolicy.builder()
            .handle(PassingFault.class)
            .withMaxRetries(settings.get(Setting.URL_RETRIES))
            .withBackoff(FIRST_DELAY, LONGEST_DELAY)
            .withJitter(0.25)
            .build();
  }

  /**
   * Downloads a file, or returns nothing if the server says that it is unchanged.
   *
   * @param validator what an earlier download gave, or empty
   */
  public Optional<Opened> fetch(String address, long maxBytes, String validator) {
    HttpUrl url = HttpUrl.parse(address);
    if (url == null) {
      throw new ImgestException(ErrorCode.SOURCE_REFUSED, "it is not a valid URL");
    }
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      Answer answer = ask(url, maxBytes, validator);
      if (answer instanceof Content content) {
        return content.ifChanged();
      }
      url = ((Redirect) answer).target();
    }
    throw new ImgestException(
        ErrorCode.SOURCE_REFUSED, "it redirects more than %s times".formatted(MAX_REDIRECTS));
  }

  private Answer ask(HttpUrl url, long maxBytes, String validator) {
    Proxy proxy = proxies.routeTo(url);
    requireAllowed(url.host(), !proxy.equals(Proxy.NO_PROXY));
    OkHttpClient client =
        proxy.equals(Proxy.NO_PROXY) ? direct : proxied.newBuilder().proxy(proxy).build();
    return hosts.visit(
        url.host() + ":" + url.port(),
        (awaitTurn, pause) -> {
          try {
            return Failsafe.with(retries)
                .get(
                    () -> {
                      awaitTurn.run();
                      return attempt(client, request(url, validator), maxBytes, pause);
                    });
          } catch (PassingFault e) {
            throw (ImgestException) requireNonNull(e.getCause());
          } catch (FailsafeException e) {
            throw Hosts.interrupted(e);
          }
        });
  }

  /**
   * A public name that does not resolve here is let through, since a proxy may know it. A number is
   * taken only in its plain form, since a proxy may read 0177 as octal.
   */
  private void requireAllowed(String host, boolean byProxy) {
    boolean numeric = NUMERIC_HOST.matcher(host).matches();
    boolean usable;
    try {
      usable =
          Stream.of(InetAddress.getAllByName(host))
              .allMatch(
                  address ->
                      allowed.test(address) && (!numeric || address.getHostAddress().equals(host)));
    } catch (UnknownHostException e) {
      usable =
          !numeric
              && !(byProxy
                  && LOCAL_NAME.matcher(host).matches()
                  && !allowed.test(InetAddress.getLoopbackAddress()));
    }
    if (!usable) {
      throw new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          Message.of(
              "%s is a loopback, private or link-local address (see %s)",
              host, Setting.ALLOW_PRIVATE_URLS));
    }
  }

  private static Request request(HttpUrl url, String validator) {
    Request.Builder request = new Request.Builder().url(url).header("User-Agent", "imgest");
    if (!url.username().isEmpty()) {
      request.header("Authorization", Credentials.basic(url.username(), url.password(), UTF_8));
    }
    for (List<String> headers : VALIDATORS) {
      if (validator.startsWith(headers.get(0) + ": ")) {
        request.header(headers.get(1), validator.substring(headers.get(0).length() + 2));
      }
    }
    return request.build();
  }

  private static Answer attempt(
      OkHttpClient client, Request request, long maxBytes, Consumer<Duration> pause) {
    String host = request.url().host();
    try (Response response = client.newCall(request).execute()) {
      if (response.isRedirect()) {
        return redirect(response);
      }
      if (response.code() == 304
          && VALIDATORS.stream().anyMatch(headers -> request.header(headers.get(1)) != null)) {
        return new Content(Optional.empty());
      }
      if (response.code() != 200 && response.code() != 203) {
        throw refusal(response, pause);
      }
      return new Content(Optional.of(new Opened(body(response, maxBytes), validator(response))));
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw Hosts.interrupted(e);
      }
      if (e instanceof SSLPeerUnverifiedException
          || ExceptionUtils.hasCause(e, CertificateException.class)) {
        throw new ImgestException(
            ErrorCode.SOURCE_UNAVAILABLE, "the certificate of %s is not trusted".formatted(host));
      }
      throw new PassingFault(
          ErrorCode.HOST_UNAVAILABLE, "%s does not answer (%s)".formatted(host, reason(e)));
    }
  }

  /** The client's own messages may quote a reply, or differ from one attempt to the next. */
  private static String reason(IOException error) {
    if (error instanceof UnknownHostException) {
      return "its name is unknown";
    }
    if (error instanceof InterruptedIOException) {
      return "timed out";
    }
    return error instanceof java.net.ConnectException
        ? "no connection"
        : "the connection broke off";
  }

  private static Redirect redirect(Response response) {
    HttpUrl target =
        Optional.ofNullable(response.header("Location"))
            .map(response.request().url()::resolve)
            .orElse(null);
    if (target == null) {
      throw new ImgestException(
          ErrorCode.SOURCE_REFUSED, "it redirects to something other than an http or https URL");
    }
    return new Redirect(target);
  }

  private static RuntimeException refusal(Response response, Consumer<Duration> pause) {
    String reason =
        "%s answers HTTP %s".formatted(response.request().url().host(), response.code());
    if (OVERLOADED.contains(response.code())) {
      Duration wait = retryAfter(response);
      if (wait.compareTo(LONGEST_DELAY) > 0) {
        return new ImgestException(
            ErrorCode.HOST_UNAVAILABLE, reason + ", and asks for a long pause");
      }
      pause.accept(wait);
      return new PassingFault(ErrorCode.HOST_UNAVAILABLE, reason);
    }
    if (response.code() >= 500) {
      return new PassingFault(ErrorCode.SOURCE_UNAVAILABLE, reason);
    }
    // A proxy that wants a login says nothing about the file.
    return new ImgestException(
        response.code() == 407 ? ErrorCode.SOURCE_UNAVAILABLE : ErrorCode.SOURCE_REFUSED, reason);
  }

  /** Reads the header, which has seconds or a date. */
  private static Duration retryAfter(Response response) {
    String text = requireNonNullElse(response.header("Retry-After"), "");
    if (text.matches("\\d{1,9}")) {
      return Duration.ofSeconds(Long.parseLong(text));
    }
    Instant date = response.headers().getInstant("Retry-After");
    return date == null || date.isBefore(Instant.now())
        ? Duration.ZERO
        : Duration.between(Instant.now(), date);
  }

  private static byte[] body(Response response, long maxBytes) throws IOException {
    try {
      BufferedSource body = response.body().source();
      if (response.body().contentLength() > maxBytes || body.request(maxBytes + 1)) {
        throw LocalFiles.tooLarge(maxBytes);
      }
      return body.readByteArray();
    } catch (OutOfMemoryError e) {
      throw LocalFiles.tooLargeForMemory(e);
    }
  }

  private static String validator(Response response) {
    return VALIDATORS.stream()
        .map(headers -> headers.get(0))
        .filter(name -> response.header(name) != null)
        .map(name -> name + ": " + response.header(name))
        .filter(line -> line.length() <= MAX_VALIDATOR && line.matches("\\p{Print}*"))
        .findFirst()
        .orElse("");
  }

  @Override
  public void close() {
    proxied.connectionPool().evictAll();
  }
}
