package imgest.store.doris;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.ImgestException;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CaFileTest {
  private static final HeldCertificate FIRST = new HeldCertificate.Builder().build();
  private static final HeldCertificate SECOND = new HeldCertificate.Builder().build();

  @TempDir Path folder;

  static Stream<String> bundles() {
    String first = FIRST.certificatePem();
    String second = SECOND.certificatePem();
    return Stream.of(
        first + second,
        (first + second).replace("\n", "\r\n"),
        "\uFEFF" + first + "\uFEFF" + second,
        "# Főtanúsítvány\n=====\n" + first + "\nsubject=CN = my-ca\n---\n" + second + "the end",
        first + FIRST.privateKeyPkcs8Pem() + second,
        first.strip() + second.strip(),
        (first + second).indent(4),
        (first + second).replace("\n", " "));
  }

  @ParameterizedTest(name = "bundle {index}")
  @MethodSource("bundles")
  void bothClientsTrustEveryCertificateInTheFileAndNoOther(String bundle) throws Exception {
    Path file = Files.writeString(folder.resolve("ca.pem"), bundle);

    OkHttpClient.Builder http = new OkHttpClient.Builder();
    Tls.configure(http, file);
    assertThat(http.build().x509TrustManager().getAcceptedIssuers())
        .containsExactlyInAnyOrder(FIRST.certificate(), SECOND.certificate());
    assertThat(trustedBy(Tls.driverSettings(file)))
        .containsExactlyInAnyOrder(FIRST.certificate(), SECOND.certificate());
  }

  private static List<Certificate> trustedBy(Properties driver) throws Exception {
    KeyStore store =
        KeyStore.getInstance(
            new File(URI.create(driver.getProperty("trustCertificateKeyStoreUrl"))),
            driver.getProperty("trustCertificateKeyStorePassword").toCharArray());
    List<Certificate> certificates = new ArrayList<>();
    for (String alias : Collections.list(store.aliases())) {
      certificates.add(store.getCertificate(alias));
    }
    return certificates;
  }

  @Test
  void aDamagedCertificateIsRefusedEvenBesideAGoodOne() throws Exception {
    String lineLost =
        SECOND.certificatePem().replaceFirst("(?m)^[^-\n]+\n(?=[^-\n]+\n-----END)", "");
    assertRefused(FIRST.certificatePem() + lineLost, "cut short or damaged");
  }

  @Test
  void aKeyAloneIsRefused() throws Exception {
    assertRefused(FIRST.privateKeyPkcs8Pem(), "no BEGIN CERTIFICATE line");
  }

  private void assertRefused(String content, String cause) throws Exception {
    Path file = Files.writeString(folder.resolve("ca.pem"), content);
    assertThatThrownBy(() -> Tls.driverSettings(file))
        .isInstanceOf(ImgestException.class)
        .hasMessageContainingAll(file.toString(), cause);
  }
}
