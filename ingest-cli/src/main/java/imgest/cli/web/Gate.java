package imgest.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import imgest.api.ImgestException;
import io.javalin.http.Context;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Decides who may ask. On loopback the danger is a web page in the user's own browser, which can
 * post across origins, or point a name of its own at this machine.
 */
public final class Gate {
  private static final int MIN_TOKEN = 16;
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[(::1|(0:){7}1)]");

  private final InetAddress address;
  private final byte[] token;
  private final Set<String> names;

  /**
   * The token may be empty on loopback.
   *
   * @param names under which the server is also reached, as through a proxy
   */
  public Gate(String host, String token, List<String> names) {
    this.address = resolve(host);
    this.token = token.getBytes(UTF_8);
    this.names = names.stream().map(Gate::nameOf).collect(Collectors.toSet());
    if (token.isEmpty() && !address.isLoopbackAddress()) {
      throw ImgestException.invalid(
          "Cannot listen on %s without a token: anyone who reaches it could read the pictures. Set IMGEST_TOKEN, or use --token-file."
              .formatted(host));
    }
    if (!token.isEmpty() && (token.length() < MIN_TOKEN || !token.matches("\\p{Graph}+"))) {
      throw ImgestException.invalid(
          "Cannot use that token. Give at least %s ASCII characters and no space, as `openssl rand -hex 16` does."
              .formatted(MIN_TOKEN));
    }
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw ImgestException.invalid(
          "Cannot listen on %s: there is no such address. Check --host.".formatted(host));
    }
  }

  InetAddress address() {
    return address;
  }

  void checkHostAndOrigin(Context request) {
    String host = requireNonNullElse(request.header("Host"), "");
    String name = nameOf(host);
    // Other machines know it by names that it cannot guess, and the token keeps those safe.
    boolean anyName = !address.isLoopbackAddress() && names.isEmpty();
    if (!anyName && !LOOPBACK.matcher(name).matches() && !names.contains(name)) {
      throw new Refusal(
          403,
          "forbidden_host",
          "This server does not answer to that name. Use localhost, or start it with"
              + " --allow-host.");
    }
    String origin = request.header("Origin");
    if (origin != null
        && !withoutScheme(origin).equalsIgnoreCase(host)
        && !names.contains(nameOf(origin))) {
      throw new Refusal(
          403,
          "forbidden_origin",
          "This server answers only its own page. Behind a proxy, start it with --allow-host.");
    }
  }

  boolean isAuthorised(Context request) {
    String sent = requireNonNullElse(request.header("Authorization"), "");
    return token.length == 0
        || MessageDigest.isEqual(sent.replaceFirst("(?i)^bearer +", "").getBytes(UTF_8), token);
  }

  void checkToken(Context request) {
    if (!isAuthorised(request)) {
      request.header("WWW-Authenticate", "Bearer");
      throw new Refusal(
          401,
          "unauthorized",
          "This needs the server's token. Send \"Authorization: Bearer TOKEN\".");
    }
  }

  private static String withoutScheme(String origin) {
    return origin.replaceFirst("(?i)^https?://", "");
  }

  private static String nameOf(String authority) {
    return withoutScheme(authority).replaceFirst("(:\\d+)?/?$", "").toLowerCase(Locale.ROOT);
  }
}
