package imgest.export;

import static imgest.export.ExportTarget.IfExists.REFUSE;
import static imgest.export.ExportTarget.IfExists.REPLACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTargetTest {
  private static final Row ROW = new Row("/a.jpg", new float[] {1, 0}, Values.NONE);
  private static final String FIRST_PART = "part-00000.parquet";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"x.parquet", "x.jsonl", "x.csv", "x.npy", "x"})
  void nothingAppearsBeforeACommitOrStaysAfterAbandoning(String name) {
    Path path = folder.resolve("new/deeper").resolve(name);
    try (Export export = started(ExportTarget.of(path, REFUSE))) {
      export.attachReport("{}");
      assertThat(path.getParent().toFile().list()).singleElement().asString().startsWith(".");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFailedWriteDiscardsTheExportAndKeepsTheOldFile() throws IOException {
    Path path = Files.writeString(folder.resolve("x.csv"), "old");
    try (Export export = started(ExportTarget.of(path, REPLACE))) {
      assertRefused(() -> export.write(new Row("/b.jpg", new float[3], Values.NONE)))
          .contains("/b.jpg", "3 values instead of 2");
      assertThatIllegalStateException().isThrownBy(export::commit);
    }
    assertThat(folder.toFile().list()).containsExactly("x.csv");
    assertThat(path).hasContent("old");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.npy", "x.paths.json", "x.report.json"})
  void anyFileInTheWayNeedsOverwrite(String name) throws IOException {
    Path old = Files.writeString(folder.resolve(name), "old");
    Path path = folder.resolve("x.npy");
    assertRefused(() -> ExportTarget.of(path, REFUSE).forRun("run-1"))
        .contains(name, "--overwrite");

    assertThat(commitWithReport(ExportTarget.of(path, REPLACE).forRun("run-1"))).isEqualTo(path);
    assertThat(old).binaryContent().asString().isNotEqualTo("old");
    assertThat(folder.toFile().list()).containsOnly("x.npy", "x.paths.json", "x.report.json");
  }

  @Test
  void aFileThatAppearsMeanwhileIsKept() throws IOException {
    Path path = folder.resolve("x.jsonl");
    try (Export export = started(ExportTarget.of(path, REFUSE))) {
      Files.writeString(path, "theirs");
      assertRefused(export::commit).contains("--overwrite");
    }
    assertThat(path).hasContent("theirs");
    assertThat(folder.toFile().list()).hasSize(1);
  }

  @Test
  void impossiblePlacesAreRefusedAtOnce() throws IOException {
    Path file = Files.createFile(folder.resolve("notes.txt"));
    Path directory = Files.createDirectory(folder.resolve("x.csv"));
    assertRefused(() -> ExportTarget.of(file, REPLACE)).contains("it is a file", ".parquet");
    assertRefused(() -> ExportTarget.of(file.resolve("a/x.csv"), REPLACE)).contains("not a folder");
    assertRefused(() -> ExportTarget.of(directory, REPLACE)).contains("not a file");
    assertRefused(() -> ExportTarget.of(folder, REPLACE).forRun("../x")).contains("run id");
  }

  @Test
  void eachRunGetsASubfolderEvenBesideAWholeExport() {
    commitWithReport(ExportTarget.of(folder, REFUSE));
    Path run = commitWithReport(ExportTarget.of(folder, REFUSE).forRun("run-1"));
    assertThat(run).isEqualTo(folder.resolve("run-1"));
    assertThat(run.toFile().list()).containsOnly(FIRST_PART, "_report.json");
    assertThat(run.resolve("_report.json")).hasContent("{}");
  }

  @Test
  void replacingAFolderRemovesOnlyTheEarlierExport() throws IOException {
    Files.writeString(folder.resolve("part-00007.parquet"), "the user's");
    commitWithReport(ExportTarget.of(folder, REFUSE));
    Files.copy(folder.resolve(FIRST_PART), folder.resolve("part-00001.parquet"));
    Files.copy(folder.resolve(FIRST_PART), folder.resolve("kept.parquet"));

    ExportTarget refusing = ExportTarget.of(folder, REFUSE);
    assertRefused(() -> started(refusing)).contains("earlier export", "--overwrite");
    try (Export export = started(ExportTarget.of(folder, REPLACE))) {
      export.commit();
    }
    assertThat(folder.toFile().list())
        .containsOnly(FIRST_PART, "part-00007.parquet", "kept.parquet");
  }

  @Test
  void anotherToolsPartIsNeverReplaced() throws IOException {
    Files.writeString(folder.resolve(FIRST_PART), "PAR1 theirs PAR1");
    assertRefused(() -> started(ExportTarget.of(folder, REPLACE))).contains("did not write");
  }

  private static Export started(ExportTarget target) {
    Export export = target.open(2, Schema.NONE);
    export.write(ROW);
    return export;
  }

  private static Path commitWithReport(ExportTarget target) {
    try (Export export = started(target)) {
      export.attachReport("{}");
      return ((Location.Local) export.commit()).path();
    }
  }

  private static AbstractStringAssert<?> assertRefused(ThrowingCallable call) {
    ImgestException error = catchThrowableOfType(ImgestException.class, call);
    assertThat(error.code()).isEqualTo(ErrorCode.EXPORT_FAILED);
    return assertThat(error.getMessage()).matches("Cannot export to .+: .+\\. [A-Z].+\\.");
  }
}
