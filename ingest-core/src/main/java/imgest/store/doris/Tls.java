package imgest.store.doris;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import okhttp3.OkHttpClient;
import okhttp3.tls.Certificates;
import okhttp3.tls.HandshakeCertificates;
import org.jspecify.annotations.Nullable;

/** Makes both clients trust the authorities in a user's file, instead of Java's own. */
final class Tls {
  /** The format needs one, though certificates are no secret. */
  private static final String STORE_PASSWORD = "imgest";

  private static final Pattern CERTIFICATE =
      Pattern.compile("(-----BEGIN CERTIFICATE-----)([^-]+-----END CERTIFICATE-----)");

  private Tls() {}

  static void configure(OkHttpClient.Builder client, @Nullable Path caFile) {
    if (caFile == null) {
      return;
    }
    HandshakeCertificates.Builder builder = new HandshakeCertificates.Builder();
    read(caFile).forEach(builder::addTrustedCertificate);
    HandshakeCertificates trusted = builder.build();
    client.sslSocketFactory(trusted.sslSocketFactory(), trusted.trustManager());
  }

  /** Returns Connector/J's settings. It takes a trust store only as a file. */
  static Properties driverSettings(@Nullable Path caFile) {
    Properties settings = new Properties();
    settings.setProperty("sslMode", "VERIFY_IDENTITY");
    if (caFile == null) {
      return settings;
    }
    try {
      KeyStore trusted = KeyStore.getInstance("PKCS12");
      trusted.load(null, null);
      for (X509Certificate certificate : read(caFile)) {
        trusted.setCertificateEntry("ca-" + trusted.size(), certificate);
      }
      Path file = Files.createTempFile("imgest-trust-", ".p12");
      file.toFile().deleteOnExit();
      try (OutputStream out = Files.newOutputStream(file)) {
        trusted.store(out, STORE_PASSWORD.toCharArray());
      }
      settings.setProperty("trustCertificateKeyStoreUrl", file.toUri().toString());
      settings.setProperty("trustCertificateKeyStoreType", "PKCS12");
      settings.setProperty("trustCertificateKeyStorePassword", STORE_PASSWORD);
      return settings;
    } catch (IOException | GeneralSecurityException e) {
      throw unusable(caFile, e);
    }
  }

  /** Returns every certificate in the file, and passes over any text or key between them. */
  private static List<X509Certificate> read(Path caFile) {
    try {
      List<X509Certificate> certificates =
          CERTIFICATE
              .matcher(Files.readString(caFile, ISO_8859_1))
              .results()
              // The parser takes one certificate at a time, with a line break after its first
              // marker.
              .map(
                  block ->
                      Certificates.decodeCertificatePem(block.group(1) + "\n" + block.group(2)))
              .toList();
      if (certificates.isEmpty()) {
        throw new IOException("it has no BEGIN CERTIFICATE line in ASCII or UTF-8");
      }
      return certificates;
    } catch (IllegalArgumentException e) {
      throw unusable(caFile, new IOException("a certificate in it is cut short or damaged", e));
    } catch (IOException e) {
      throw unusable(caFile, e);
    }
  }

  /** Returns the remedy if a connection failed over its certificate or handshake. */
  static Optional<String> remedy(Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (String.valueOf(cause.getMessage()).contains("SSL Connection required")) {
        return Optional.of(
            "Set enable_ssl in the FE's fe.conf, or do without tls=true or a catalog's --tls.");
      }
      if (cause instanceof javax.net.ssl.SSLException
          || cause instanceof GeneralSecurityException) {
        return Optional.of(
            "Check that this port speaks TLS and that its certificate names this host, and give its"
                + " authority with --ca-file.");
      }
    }
    return Optional.empty();
  }

  private static ImgestException unusable(Path caFile, Exception error) {
    return new ImgestException(
        ErrorCode.INVALID_ARGUMENT,
        "Cannot use the CA file %s: %s. Name a file of PEM certificates."
            .formatted(caFile, ImgestException.reason(error)),
        error);
  }
}
