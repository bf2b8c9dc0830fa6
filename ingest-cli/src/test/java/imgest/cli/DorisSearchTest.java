package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.ServerKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Searches of a UNIQUE KEY table, in which a deleted row stays behind a hidden filter. */
class DorisSearchTest extends DorisTestBase {
  @BeforeEach
  void loadTheExamples() {
    start(ServerKind.APACHE);
    load().exits(0);
  }

  private Result search(int k) {
    return imgest(
            "search", "--image", images.resolve("house.png"), "-k", k, "--store", store, "--json")
        .exits(0);
  }

  private static List<String> paths(Result result) {
    return result.json("hit").stream().map(hit -> hit.get("path").asText()).toList();
  }

  /** Adds deleted rows that are as near to the query as its best hit. */
  private void addDeletedHouses(int count) {
    float[] house =
        rows().stream()
            .filter(row -> row.get("images").toString().endsWith("/house.png"))
            .map(row -> (float[]) row.get("embedding"))
            .findFirst()
            .orElseThrow();
    doris.execute(
        IntStream.range(0, count)
            .mapToObj(i -> "('/deleted/%s', %s, 1)".formatted(i, Arrays.toString(house)))
            .collect(
                Collectors.joining(
                    ", ",
                    "INSERT INTO `default`.t (images, embedding, __DORIS_DELETE_SIGN__) VALUES ",
                    "")));
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "300, 0", "1100, 1"})
  void deletedRowsNeitherShowNorDisplaceLiveOnes(int deleted, int fullScans) {
    List<String> before = paths(search(5));
    addDeletedHouses(deleted);
    assertThat(paths(search(5))).hasSize(5).isEqualTo(before);
    assertThat(doris.fullScans()).isEqualTo(fullScans);
  }

  @Test
  void removedRowsStayAwayEvenWhenTooFewAreLeft() {
    imgest("remove", images.resolve("outdoors"), "--store", store).exits(0);
    assertThat(paths(search(99)))
        .hasSize(EXAMPLES - 4)
        .noneMatch(path -> path.contains("outdoors"));
    assertThat(doris.fullScans()).isZero();
  }

  @Test
  void aServerThatRefusesTheHintGetsThePlainQuery() {
    List<String> before = paths(search(5));
    addDeletedHouses(3);
    doris.withholdVariable("skip_delete_sign");
    assertThat(paths(search(5).says("skip_delete_sign", "whole table"))).isEqualTo(before);
    assertThat(doris.fullScans()).isOne();
  }

  @Test
  void thePrintedQueryLeavesDeletedRowsToDoris() {
    assertThat(imgest("search", "cat", "--store", store, "--print-sql").exits(0).out())
        .contains("inner_product_approximate")
        .doesNotContainIgnoringCase("delete_sign");
  }
}
