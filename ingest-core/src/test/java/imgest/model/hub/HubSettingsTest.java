package imgest.model.hub;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.io.EnvironmentProxies;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HubSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "HF_HOME= HF_HUB_CACHE=, /me/.cache/huggingface/hub",
    "XDG_CACHE_HOME=/xdg, /xdg/huggingface/hub",
    "XDG_CACHE_HOME=/xdg HF_HOME=~/hf, /me/hf/hub",
    "HF_HOME=/hf HF_HUB_CACHE=${HF_HOME}/models, /hf/models"
  })
  void findsTheCacheWherePythonDoes(String variables, Path expected) {
    assertThat(settings("HOME=/me " + variables).cacheFolder())
        .isEqualTo(expected.toAbsolutePath());
  }

  @ParameterizedTest
  @CsvSource({
    "1, true",
    "on, true",
    "Yes, true",
    "TRUE, true",
    "0, false",
    "y, false",
    "'', false"
  })
  void offlineHasPythonsTrueValues(String value, boolean offline) {
    assertThat(settings("HF_HUB_OFFLINE=" + value).isOffline()).isEqualTo(offline);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "HTTP_PROXY=plain|",
        "HTTPS_PROXY=upper https_proxy=lower|lower",
        "HTTPS_PROXY= ALL_PROXY=http://all:3128|all",
        "HTTPS_PROXY=proxy NO_PROXY=*|",
        "HTTPS_PROXY=proxy NO_PROXY=other,.example.com|",
        "HTTPS_PROXY=proxy no_proxy=HUB.example.com:443|",
        "HTTPS_PROXY=proxy NO_PROXY=ample.com,example.com:80,|proxy"
      })
  void choosesTheProxy(String variables, String expectedHost) {
    EnvironmentProxies proxies = new EnvironmentProxies(settings(variables).environment());
    assertThat(
            proxies
                .proxyFor(HttpUrl.get("https://hub.example.com"))
                .map(HttpUrl::host)
                .orElse(null))
        .isEqualTo(expectedHost);
  }

  private static HubSettings settings(String variables) {
    Map<String, String> environment = new HashMap<>();
    for (String variable : variables.split(" ")) {
      String[] parts = variable.split("=", 2);
      environment.put(parts[0], parts[1]);
    }
    return new HubSettings(environment);
  }
}
