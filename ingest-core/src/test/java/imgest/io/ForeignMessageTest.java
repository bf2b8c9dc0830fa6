package imgest.io;

import static imgest.io.ForeignMessage.headline;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ForeignMessageTest {
  @Test
  void reachesTheReasonOnALaterLine() {
    assertThat(headline("errCode = 2, detailMessage = \nmismatched input 'x'\n== SQL =="))
        .isEqualTo("mismatched input 'x'");
    assertThat(headline("\nCannot write to the table:\r\n- id is no int\n- more"))
        .isEqualTo("Cannot write to the table: - id is no int");
  }

  @Test
  void leavesOutStackTracesAndListsOfWords() {
    assertThat(headline("The job died:\n\tat a.B.c(B.java:1)")).isEqualTo("The job died:");
    assertThat(headline("Encountered \"x\".\nWas expecting one of:\n  A"))
        .isEqualTo("Encountered \"x\".");
    assertThat(headline(" \n")).isEmpty();
  }
}
