package imgest.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.api.ImgestException;
import imgest.api.settings.Setting;
import org.junit.jupiter.api.Test;

class RefusalTest {
  @Test
  void aSettingIsAFieldWhereARequestHasOneAndElseTheServersFlag() {
    assertThat(Refusal.of(ImgestException.invalid("%s, %s", Setting.RETRY_FAILED, Setting.DIM)))
        .hasMessage("retry_failed, --dim");
  }
}
