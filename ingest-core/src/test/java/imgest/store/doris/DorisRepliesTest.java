package imgest.store.doris;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.api.Check;
import imgest.store.Checklist;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replies in forms that the stand-in does not send. */
class DorisRepliesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          AnnIndexTopNSearchCnt: 0 - AnnIndexTopNSearchCnt: 12 | OK | served a search
          AnnIndexTopNSearchCnt: sum 4, avg 1, max 1, min 1 | OK | served a search
          AnnIndexTopNSearchCnt: 3 - AnnIndexFallbackBruteForceCnt: 1 | WARNING | only part
          AnnIndexTopNSearchCnt: 0 | WARNING | whole table
          AnnIndexFallbackBruteForceCnt: 4 | WARNING | whole table
          Access denied | WARNING | Cannot tell
          """)
  void aProfileSaysWhatServedASearch(String profile, Check.Status status, String words) {
    List<Check> checks = new ArrayList<>();
    Checklist list = new Checklist(checks::add);
    list.check("search", () -> SearchCheck.judge(profile, "1-2", list));
    assertThat(checks.get(0).status()).isEqualTo(status);
    assertThat(checks.get(0).message()).contains(words);
  }

  @Test
  void aReasonOnTheLineAfterItsCodeIsKept() {
    assertThat(ServerMessage.tidy("errCode = 2, detailMessage = \nmismatched input 'x'.\n  at y"))
        .isEqualTo("mismatched input 'x'");
  }
}
