package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.ServerKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Searches of a table in which copies of one picture trap the walk of the ANN index. */
class DorisCopiesTest extends DorisTestBase {
  private static final String WARNING = "many copies of one picture";

  private void loadTheExamples(ServerKind kind) {
    start(kind);
    load().exits(0);
    doris.letCopiesTrapSearches();
  }

  private void addCopies(String moreColumns, String moreValues) {
    float[] placeholder =
        rows().stream()
            .filter(row -> row.get("images").toString().endsWith("/red-circle.png"))
            .map(row -> (float[]) row.get("embedding"))
            .findFirst()
            .orElseThrow();
    doris.execute(
        "INSERT INTO `default`.t (images, embedding%s) VALUES ".formatted(moreColumns)
            + IntStream.range(0, 70)
                .mapToObj(
                    i ->
                        "('/copy/%s', %s%s)".formatted(i, Arrays.toString(placeholder), moreValues))
                .collect(Collectors.joining(", ")));
  }

  private Result searchForTheHouse(boolean exact) {
    return imgest(
            "search",
            "--image",
            images.resolve("house.png"),
            "-k",
            1,
            "--store",
            store,
            "--json",
            "--exact=" + exact)
        .exits(0);
  }

  private Result findsTheHouse(boolean exact) {
    Result result = searchForTheHouse(exact);
    List<String> paths = result.json("hit").stream().map(hit -> hit.get("path").asText()).toList();
    assertThat(paths).containsExactly(images.resolve("house.png").toString());
    return result;
  }

  @ParameterizedTest
  @EnumSource(ServerKind.class)
  void aTrappedSearchIsRepeatedExactly(ServerKind kind) {
    loadTheExamples(kind);
    assertThat(findsTheHouse(false).err()).doesNotContain(WARNING);
    addCopies("", "");
    findsTheHouse(false).says(WARNING);
    assertThat(findsTheHouse(true).err()).doesNotContain(WARNING);
  }

  @Test
  void aSearchThatMeetsOnlyDeletedCopiesScans() {
    loadTheExamples(ServerKind.APACHE);
    addCopies(", __DORIS_DELETE_SIGN__", ", 1");
    imgest("remove", images.resolve("red-circle.png"), "--store", store).exits(0);
    findsTheHouse(false);
    assertThat(doris.fullScans()).isOne();
  }

  @Test
  void thePrintedExactQueryUsesNoIndex() {
    loadTheExamples(ServerKind.APACHE);
    assertThat(imgest("search", "cat", "--store", store, "--print-sql", "--exact").exits(0).out())
        .contains("cosine_distance")
        .doesNotContain("approximate");
  }
}
