package imgest.api.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import imgest.Imgest;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.io.CarriedFailure;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;

class MessageTest {
  private static final ImgestException ERROR =
      ImgestException.invalid(
          "Cannot use %s with %s. %s.",
          Setting.BATCH_SIZE, "/照片/--dim %s: x", Message.leaveOut(Setting.DIM));
  private static final String FOR_JAVA =
      "Cannot use batchSize() with /照片/--dim %s: x. Leave dimension() out.";

  @Test
  void onlyTheMentionsAreWordedAndNotTheUsersText() {
    assertThat(ERROR).hasMessage("Cannot use --batch-size with /照片/--dim %s: x. Leave --dim out.");
    assertThat(ERROR.wordedAs(Wording.JAVA)).hasMessage(FOR_JAVA);
    assertThat(ERROR.wordedAs(Wording.JAVA).wordedAs(Wording.FLAGS)).hasMessage(ERROR.getMessage());
    assertThat(SerializationUtils.roundtrip(ERROR).wordedAs(Wording.JAVA)).hasMessage(FOR_JAVA);
  }

  @Test
  void theMentionsGetThroughAPlatform() {
    Throwable inTask =
        catchThrowable(
            () ->
                CarriedFailure.during(
                    () -> {
                      throw ERROR;
                    }));
    ImgestException carried = CarriedFailure.in("Lost task 0.3: " + inTask).orElseThrow();

    assertThat(carried.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
    assertThat(carried.wordedAs(Wording.JAVA)).hasMessage("In a task: " + FOR_JAVA);
  }

  @Test
  void aJavaCallerReadsItsMethods() {
    assertThatThrownBy(() -> Imgest.builder().dimension(0))
        .hasMessage("Cannot use dimension() 0. Give a number from 1 to 32768.");
    assertThatThrownBy(() -> Imgest.builder().doris(doris -> doris.loadMegabytes(0)))
        .hasMessageStartingWith("Cannot use loadMegabytes() 0.");
    assertThatThrownBy(() -> Imgest.builder().device("tpu"))
        .hasMessageStartingWith("Cannot use device() tpu.");
    assertThatThrownBy(() -> new RunOptions().maxDelete("few"))
        .hasMessage("Cannot use maxDelete() few. Give a number of rows, or a share such as 25%.");
    assertThatThrownBy(() -> Imgest.builder().trustModel(true).open())
        .hasMessageEndingWith("Add model() to trustModel().");
  }
}
