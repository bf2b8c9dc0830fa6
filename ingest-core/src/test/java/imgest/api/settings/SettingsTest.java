package imgest.api.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.Imgest;
import imgest.ImgestBuilder;
import imgest.api.DorisOptions;
import imgest.api.RunOptions;
import imgest.api.S3Options;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;

class SettingsTest {
  private static final List<Setting<?>> ALL = Setting.in(Setting.Group.values());

  private static String changed(Setting<?> setting) {
    Class<?> type = setting.type().typedAs();
    if (type.isEnum()) {
      return type.getEnumConstants()[1].toString();
    }
    return switch (setting.name()) {
      case "path-map" -> "/no/a=/x\n/no/day=1=/y";
      case "load-header" -> "token: hunter2";
      case "shard" -> "1/3";
      case "frame-every" -> "0.5";
      case "media" -> "all";
      case "encoding" -> "GBK";
      case "url-connections", "url-retries" -> "7";
      default ->
          Map.<Class<?>, String>of(Boolean.class, "yes", Path.class, "/no/such")
              .getOrDefault(type, "97");
    };
  }

  @Test
  void everySettingSurvivesSerialisation() {
    Settings arrived =
        SerializationUtils.roundtrip(Settings.NONE.completed(ALL, SettingsTest::changed));

    for (Setting<?> setting : ALL) {
      assertThat((Object) arrived.get(setting))
          .as(setting.name())
          .isNotEqualTo(setting.fallback())
          .isEqualTo(Settings.NONE.withText(setting, changed(setting)).get(setting));
    }
    assertThat(new DorisOptions(arrived).loadHeaders()).isEqualTo(Map.of("token", "hunter2"));
    assertThat(new DorisOptions(arrived).retryDelay()).isEqualTo(Duration.ofMillis(97));
    assertThat(new RunOptions(arrived).maxFileBytes()).isEqualTo(97L << 20);
  }

  @Test
  void aPathArrivesAbsoluteAndWithItsOwnBytes() {
    Path gbk = Path.of(URI.create("file:///no/%D6%D0"));
    Settings arrived =
        SerializationUtils.roundtrip(
            new DorisOptions().caFile(Path.of("ca.pem")).passwordFile(gbk).settings());

    assertThat(new DorisOptions(arrived).caFile()).isEqualTo(Path.of("ca.pem").toAbsolutePath());
    assertThat(new DorisOptions(arrived).passwordFile()).isEqualTo(gbk);
  }

  @Test
  void noValueIsShown() {
    Settings settings =
        Imgest.builder()
            .store("doris://root:hunter2@localhost:9030/a/b")
            .doris(doris -> doris.loadHeader("token", "hunter2"))
            .configuration()
            .values();

    assertThat(settings).hasToString("Settings[load-header, store]");
    assertThat(settings.get(Setting.LOAD_HEADER)).hasToString("[token:***]");
  }

  @Test
  void variablesFillOnlyWhatIsOpen() {
    Map<String, String> variables =
        Map.of("IMGEST_DIM", "wide", "IMGEST_BATCH_SIZE", " 7 ", "IMGEST_MODEL", " ");

    assertThat(
            Settings.NONE.with(Setting.DIM, 8).completed(ALL, each -> each.variableIn(variables)))
        .isEqualTo(Settings.NONE.with(Setting.DIM, 8).with(Setting.BATCH_SIZE, 7));
    assertThatThrownBy(() -> Settings.NONE.completed(ALL, each -> each.variableIn(variables)))
        .hasMessage("Cannot use --dim wide. Give a whole number.");
  }

  @Test
  void eachSettingWithAFlagHasItsJavaMethod() {
    List<String> methods =
        Stream.of(ImgestBuilder.class, DorisOptions.class, S3Options.class, RunOptions.class)
            .flatMap(type -> Stream.of(type.getMethods()))
            .filter(method -> method.getParameterCount() > 0)
            .map(Method::getName)
            .toList();

    assertThat(ALL)
        .filteredOn(setting -> !Setting.in(Setting.Group.NO_FLAG).contains(setting))
        .allSatisfy(setting -> assertThat(methods).contains(setting.method()));
  }
}
