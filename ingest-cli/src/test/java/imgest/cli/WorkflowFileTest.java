package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** Writing and checking a workflow's YAML. */
class WorkflowFileTest extends CliTestBase {
  private static final String PLAIN =
      """
      format: 1
      steps:
        - operator: file_metadata_loader
          parameters:
            data_path: /图片
        - operator: multimodal_ingest
          parameters:
            table_name: no
            batch_size: 8
      """;

  private Result check(byte[] content) throws IOException {
    return imgest("workflow", "check", Files.write(home.resolve("w.yaml"), content), "--json");
  }

  @Test
  void initWritesTheShippedTemplateAndKeepsAnEditedOne() throws IOException {
    Path file = home.resolve("new/w.yaml");
    imgest("workflow", "init", file).exits(0);
    assertThat(file).hasSameBinaryContentAs(PROJECT.resolve("workflows/image-ingest.yaml"));
    assertThat(imgest("workflow", "check", file).exits(0).out())
        .contains("dim: 4096", "table_name: test_only_image", "needs data_path and export_path");

    Files.writeString(file, "edited");
    imgest("workflow", "init", file).exits(1).says("--overwrite");
    assertThat(file).hasContent("edited");
  }

  /** A limit on the size of files stands in for the full disk. */
  @Test
  void initOnAFullDiskLeavesNoPartOfAFile() throws Exception {
    Path folder = Files.createDirectory(home.resolve("full"));
    Path edited = Files.writeString(folder.resolve("edited.yaml"), "edited");
    List<String> limit = List.of("prlimit", "--fsize=500");

    Child.of(this, limit, "workflow", "init", folder).result().exits(1).says("too large", "room");
    Child.of(this, limit, "workflow", "init", edited, "--overwrite").result().exits(1);

    assertThat(folder.toFile().list()).containsExactly("edited.yaml");
    assertThat(edited).hasContent("edited");
  }

  /** Argo adds containers of its own to each pod, and their image would run as root. */
  @Test
  void argosPodsRunAsTheImagesUser() throws IOException {
    JsonNode pod =
        new ObjectMapper()
            .<JsonNode>valueToTree(
                new Yaml()
                    .load(Files.readString(PROJECT.resolve("workflows/argo-image-ingest.yaml"))))
            .at("/spec/securityContext");

    assertThat(pod.path("runAsNonRoot").asBoolean()).isTrue();
    assertThat(Files.readAllLines(PROJECT.resolve("Dockerfile")))
        .filteredOn(line -> line.startsWith("USER "))
        .containsOnly("USER " + pod.path("runAsUser") + ":" + pod.path("runAsGroup"));
  }

  static Stream<byte[]> asPeopleSaveIt() {
    return Stream.concat(
        Stream.of(
                PLAIN,
                "\uFEFF" + PLAIN.replace("\n", " \r\n\r\n"),
                "---\n# 注释\n" + PLAIN + "---\n",
                PLAIN.replace("format: 1\n", "").strip(),
                PLAIN
                    .replace("batch_size: 8", "Batch-Size: \"8\"")
                    .replace("operator: multimodal", "OPERATOR: Multimodal"),
                PLAIN.replace("\n  ", "\n"),
                PLAIN.replace(
                    "batch_size: 8", "<<: {batch_size: 8, store: ~, model: null, device: ''}"))
            .map(text -> text.getBytes(UTF_8)),
        Stream.of(("\uFEFF" + PLAIN).getBytes(StandardCharsets.UTF_16LE)));
  }

  @ParameterizedTest
  @MethodSource
  void asPeopleSaveIt(byte[] content) throws IOException {
    assertThat(check(content).exits(0).json("workflow").get(0).get("parameters"))
        .hasToString("{\"data_path\":\"/图片\",\"table_name\":\"no\",\"batch_size\":\"8\"}");
  }

  static Stream<Arguments> aMistakeGetsItsLine() {
    return Stream.of(
        Arguments.of("table_name", "tabel_name", 8, "Did you mean table_name?"),
        Arguments.of("batch_size", "batch", 9, "Did you mean batch_size?"),
        Arguments.of(
            "multimodal_ingest", "multimodel_ingest", 6, "Did you mean multimodal_ingest?"),
        Arguments.of("steps", "step", 2, "Did you mean steps?"),
        Arguments.of("format: 1", "format: 2", 1, "Upgrade imgest"),
        Arguments.of("batch_size: 8", "batch_size: many", 9, "whole number"),
        Arguments.of("batch_size: 8", "batch_size: [8]", 9, "single value"),
        Arguments.of("batch_size: 8", "max_failed: few", 9, "a share such as"),
        Arguments.of("batch_size: 8", "TABLE_NAME: t", 9, "twice"),
        Arguments.of("batch_size: 8", "password: s3cret", 9, "holds no password"),
        Arguments.of("batch_size: 8", "store: doris://u:s3cret@h/d/t", 9, "DORIS_PASSWORD"),
        Arguments.of("      data_path", "\tdata_path", 5, "Indent with spaces"),
        Arguments.of("data_path: ", "data_path：", 5, "ASCII colon"),
        Arguments.of("/图片", "\"D:\\s3cret\"", 5, "single quotes"),
        Arguments.of(
            "operator: file_metadata_loader\n    parameters:\n      data_path",
            "operator: data_exporter\n    parameters:\n      export_path",
            3,
            "Put that step before it"));
  }

  @ParameterizedTest
  @MethodSource
  void aMistakeGetsItsLine(String right, String wrong, int line, String remedy) throws IOException {
    Result result =
        check(PLAIN.replace(right, wrong).getBytes(UTF_8))
            .exits(2)
            .says("w.yaml, line " + line + ":", remedy);
    assertThat(result.err()).doesNotContain("s3cret");
  }

  @Test
  void whatIsNoWorkflowIsNamedAsSuch() throws IOException {
    check(new byte[0]).exits(2).says("it is empty");
    check(("# 注释\n" + PLAIN).getBytes("GBK")).exits(2).says("Save it as UTF-8");
    check(new byte[2 << 20]).exits(2).says("over the limit");
    imgest("workflow", "check", home.resolve("absent.yaml")).exits(2).says("no such file");
  }
}
