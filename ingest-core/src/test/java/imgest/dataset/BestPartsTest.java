package imgest.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Values;
import imgest.store.RowReader.Match;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BestPartsTest {
  @Test
  void itemsWithThousandsOfGoodRowsDoNotCrowdOutTheRest() {
    List<Match> all = new ArrayList<>();
    for (String item : List.of("/a.pdf", "/b.pdf", "/c.pdf")) {
      IntStream.rangeClosed(1, 2500)
          .forEach(
              page ->
                  all.add(
                      new Match(
                          Row.withoutVector(Keys.of(item, Keys.pageId(page)), Values.NONE),
                          -all.size())));
    }
    all.add(new Match(Row.withoutVector("/a.pdf.png", Values.NONE), -all.size()));

    List<Match> best =
        BestParts.of(
            5,
            KeyRange.ALL,
            (rows, filter) ->
                all.stream().filter(match -> filter.passes(match.row())).limit(rows).toList());

    assertThat(best)
        .extracting(match -> match.row().key())
        .containsExactly("/a.pdf/#page=1", "/b.pdf/#page=1", "/c.pdf/#page=1", "/a.pdf.png");
  }

  @Test
  void aSnippetShowsWhereMostOfTheWordsAre() {
    String filler = "Nothing of note stands here. ".repeat(20);

    assertThat(
            new Snippets("quarterly reports")
                .of("A report. " + filler + "The quarterly report follows. " + filler))
        .startsWith("…")
        .endsWith("…")
        .contains("The quarterly report follows")
        .hasSizeLessThan(165);
    assertThat(new Snippets("报告").of("甲乙".repeat(200) + "季度报告" + "丙丁".repeat(200)))
        .contains("报告")
        .hasSizeLessThan(165);
  }
}
