package imgest.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobParametersTest {
  private static JobParameters read(Map<String, String> job, Map<String, String> variables) {
    return JobParameters.read(name -> job.getOrDefault(name, ""), variables);
  }

  @Test
  void aTaskManagerGetsTheFunctionsSettingsAndNoLogin() {
    Settings functions =
        Settings.NONE
            .withText(Setting.INSTRUCTION, "Find cats.\nAnd dogs.")
            .withText(Setting.MAX_MEGAPIXELS, "7")
            .withText(Setting.MAX_FILE_MB, "9")
            .withText(Setting.MODEL_API, "auto")
            .withText(Setting.S3_LOGIN, "anonymous")
            .withText(Setting.PATH_MAP, "/a=/x\n/day=1=/y");
    Settings all =
        functions
            .withText(Setting.STORE, "doris://root:hunter2@localhost:9030/a/b")
            .withText(Setting.PASSWORD_FILE, "/secrets/doris")
            .withText(Setting.LOAD_HEADER, "token:hunter2");

    assertThat(read(new JobParameters(all, "abc").toMap(), Map.of()))
        .isEqualTo(new JobParameters(JobParameters.DEFAULTS.with(functions), "abc"));
  }

  @Test
  void anEndpointWithALoginIsNotSent() {
    Settings settings = Settings.NONE.with(Setting.S3_ENDPOINT, "http://id:hunter2@localhost:1");

    assertThatThrownBy(new JobParameters(settings, "")::toMap)
        .hasMessage("Cannot use that --s3-endpoint. Write a URL without a login.");
  }

  @Test
  void variablesFillWhatTheJobLeavesOpenButNeverTheStore() {
    Settings settings =
        read(
                Map.of("imgest.dim", "64"),
                Map.of("IMGEST_DIM", "8", "IMGEST_DEVICE", "cpu", "IMGEST_STORE", "index"))
            .settings();

    assertThat(settings)
        .isEqualTo(JobParameters.DEFAULTS.with(Setting.DIM, 64).with(Setting.DEVICE, "cpu"));
  }
}
