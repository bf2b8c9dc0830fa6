package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import imgest.testkit.doris.sql.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

/** Object storage as a source and an export's target, on a real server. */
class BucketsTest extends DorisTestBase {
  private SeaweedFs s3;
  private String bucket;
  private String root;

  private void upload() throws Exception {
    s3 = SeaweedFs.get();
    bucket = s3.bucketOf(images, environment);
    root = "s3://" + bucket + "/in";
  }

  private Result fromBucket(Object... options) {
    return imgest(
        Stream.concat(Stream.of("run", root, "--json", "--model", TEXT_MODEL), Stream.of(options))
            .toArray());
  }

  @Test
  void manyPagesOfKeysGiveAFoldersVectorsOverABadLinkAndARerunDownloadsNothing() throws Exception {
    for (int i = 0; i < 1100; i++) {
      change(i + ".png");
    }
    for (String name : List.of("中 文+%20&.png", "a\u0001b?#.png", ".hidden.png")) {
      change(name);
    }
    upload();
    s3.client.putObject(
        request -> request.bucket(bucket).key("in/made-by-a-console/"), RequestBody.empty());
    s3.put(bucket, "in-other/x.png", images.resolve("house.png"));
    try (FlakyLink link = new FlakyLink(s3.port)) {
      link.breaks = number -> number % 25 == 0;
      fromBucket("--s3-endpoint", link.url())
          .exits(0)
          .counts("scanned=1114 embedded=1114 skipped=1");
      assertThat(link.downloads.getAndSet(0)).isGreaterThan(1114 + 40);
      assertThat(link.mostAtOnce).hasValueGreaterThan(4);

      fromBucket("--s3-endpoint", link.url())
          .exits(0)
          .counts("scanned=1114 unchanged=1114 skipped=1");
      assertThat(link.downloads).hasValue(0);

      link.breaks = number -> true;
      fromBucket("--s3-endpoint", link.url(), "--reembed")
          .exits(1)
          .says("Cannot go on reading", "run again");
    }
    imgest("move", root, images).exits(0);
    assertEqualsACleanRun();
  }

  @Test
  void tablesAndArchivesAreReadWhereTheyLie() throws Exception {
    Containers.tar(
        images.resolve("shards/0.tar"), "a.png", images.resolve("house.png"), "a.txt", "a house");
    Containers.parquet(
        images.resolve("parts/0.parquet"),
        "SELECT parse_filename(filename) AS name, {bytes: content, path: 'x'} AS image, size FROM"
            + " read_blob('"
            + images
            + "/red-*')",
        "");
    Files.writeString(
        images.resolve("outdoors/t.csv"), "name,image\nA,../chessboard.png\nB,none.png\n");
    upload();
    Object[] columns = {"--image-column", "image", "--id-column", "name"};

    ingestFrom(root + "/parts", columns).exits(0).counts("scanned=2 embedded=2");
    ingestFrom(root + "/outdoors/t.csv", columns).exits(3).counts("scanned=2 embedded=1 failed=1");
    ingestFrom(root + "/outdoors/t.csv", columns)
        .exits(0)
        .counts("scanned=2 unchanged=1 known_failed=1");
    ingestFrom(root + "/shards/0.tar").exits(0).counts("scanned=1 embedded=1");
    ingestFrom(root + "/shards", "--media", "archives", "--prune")
        .exits(0)
        .counts("scanned=1 unchanged=1");
    fromBucket("--prune").exits(0).counts("scanned=12 embedded=8 reused=4 skipped=3");

    assertThat(columns())
        .containsKeys("A", "red-circle.png")
        .containsEntry(root + "/shards/0.tar/a.png", "{txt=\"a house\"}");
  }

  @Test
  void changesFiltersListsAndPruningWorkAsOnAFolder() throws Exception {
    upload();
    fromBucket("--exclude", "outdoors").exits(0).counts("scanned=8 embedded=8 skipped=4");
    input = root + "/outdoors/tree.png\r\n" + root + "/absent.png\n";
    imgest("run", "-", root + "/outdoors/sunset.jpg", "--json")
        .exits(3)
        .says("absent.png", "NoSuchKey")
        .counts("scanned=3 embedded=2 failed=1");

    change("new.png");
    s3.put(bucket, "in/house.png", images.resolve("new.png"));
    s3.put(bucket, "in/no-suffix", images.resolve("red-heart.jpg"));
    s3.client.deleteObject(request -> request.bucket(bucket).key("in/red-circle.png"));
    fromBucket("--prune", "--all-files")
        .exits(0)
        .counts("scanned=12 embedded=3 reused=1 unchanged=8 deleted=1");

    assertThat(
            imgest("search", "--image", root + "/outdoors/tree.png", "--folder", root + "/outdoors")
                .out()
                .lines())
        .hasSize(4)
        .first()
        .isEqualTo("1.0000\t" + root + "/outdoors/tree.png");
    imgest("remove", root + "/outdoors/").exits(0);
    assertThat(imgest("list", root).out().lines()).hasSize(8);
  }

  @Test
  void exportsGoToABucketWholeAndReplaceOnlyWhenTold() throws Exception {
    upload();
    String out = "s3://" + bucket + "/out";
    String id = fromBucket("--export", out).exits(0).json("summary").get(0).get("run_id").asText();
    assertThat(s3.keys(bucket, "out/"))
        .containsExactly("out/" + id + "/_report.json", "out/" + id + "/part-00000.parquet");

    imgest("export", out + ".jsonl").exits(0);
    imgest("export", home.resolve("local.jsonl")).exits(0);
    assertThat(home.resolve("local.jsonl")).hasBinaryContent(s3.read(bucket, "out.jsonl"));
    imgest("export", out + ".jsonl").exits(1).says("already exists", "--overwrite");
    imgest("export", out + ".jsonl", "--overwrite").exits(0);

    environment.put("AWS_ACCESS_KEY_ID", "reader");
    fromBucket("--reembed", "--export", out).exits(1).says("Cannot export", "AccessDenied");
  }

  @Test
  void aFileOfSeveralPartsArrivesUnchanged() throws Exception {
    for (int i = 0; i < 550; i++) {
      change(i + ".png");
    }
    ingest("--dim", 32_768).exits(0);
    s3 = SeaweedFs.get();
    bucket = s3.bucketOf(images.resolve("outdoors"), environment);
    imgest("export", "s3://" + bucket + "/big.npy").exits(0);
    imgest("export", home.resolve("big.npy")).exits(0);
    assertThat(Files.size(home.resolve("big.npy"))).isGreaterThan(64 << 20);
    assertThat(
            Arrays.mismatch(
                s3.read(bucket, "big.npy"), Files.readAllBytes(home.resolve("big.npy"))))
        .isEqualTo(-1);
  }

  @Test
  void aWorkerAndAWorkflowFollowABucket() throws Exception {
    upload();
    try (Served server =
        new Served(
                this,
                "--watch",
                root,
                "--model",
                TEXT_MODEL,
                "--scan-every",
                0.2,
                "--export",
                "s3://" + bucket + "/out")
            .ready()) {
      server.awaitRows(EXAMPLES);
      change("new.png");
      s3.put(bucket, "in/new.png", images.resolve("new.png"));
      server.awaitRows(EXAMPLES + 1);
      server.awaitAnotherRun();
      assertThat(server.get("/api/thumbnail", "path", root + "/new.png").status()).isEqualTo(200);
      server.post("/api/runs", Map.of("path", root + "-other")).refuses(403, "outside_roots");
      assertThat(s3.keys(bucket, "out/")).filteredOn(key -> key.endsWith(".parquet")).hasSize(2);
    }
    imgest(
            "workflow",
            "run",
            PROJECT.resolve("workflows/image-ingest.yaml"),
            "--json",
            "--model",
            TEXT_MODEL,
            "--store",
            home.resolve("index"),
            "--set",
            "data_path=" + root,
            "--set",
            "export_path=s3://" + bucket + "/all.jsonl")
        .exits(0)
        .counts("scanned=13 embedded=13");
    assertThat(new String(s3.read(bucket, "all.jsonl"), UTF_8).lines()).hasSize(13);
  }

  @Test
  void eachMistakeIsNamedAndNoKeyIsShown() throws Exception {
    upload();
    imgest("run", root + "-typo").exits(1).says("no object is there");
    imgest("run", "s3://no-such-bucket/in").exits(1).says("NoSuchBucket");
    imgest("run", "oss://" + bucket).exits(2).says("--s3-endpoint");
    imgest("run", "s3://writer:s3cret-key@" + bucket).exits(2).says("s3://BUCKET/PREFIX");
    fromBucket("--s3-endpoint", "http://writer:s3cret-key@127.0.0.1")
        .exits(2)
        .says("without a login");
    fromBucket("--s3-endpoint", "http://127.0.0.1:" + closedPort())
        .exits(1)
        .says("cannot be reached");
    fromBucket("--s3-login", "anonymous").exits(1).says("AccessDenied");
    environment.put("AWS_SECRET_ACCESS_KEY", "s3cret-but-wrong");
    fromBucket().exits(1).says("SignatureDoesNotMatch");
    environment.putAll(Map.of("AWS_SECRET_ACCESS_KEY", "", "AWS_PROFILE", "no-such-profile"));
    fromBucket().exits(2).says("Set AWS_ACCESS_KEY_ID");
  }

  @Test
  void aVideoAndADocumentGiveTheRowsThatTheyDoInAFolder() throws Exception {
    copy(PROJECT.resolve("examples/media"), images.resolve("media"));
    upload();
    fromBucket("--media", "all").exits(0).counts("scanned=14 embedded=14");
    Path local = home.resolve("local");
    ingest("--media", "all", "--store", local).exits(0);

    assertThat(
            rows("--where", "item_seconds > 0")
                .get("s3://" + bucket + "/in/media/shapes.mp4/#t=4.0"))
        .containsExactly(
            rows("--store", local).get(images + "/media/shapes.mp4/#t=4.0"), within(1e-5f));
    fromBucket("--media", "all").exits(0).counts("scanned=14 unchanged=14");
  }
}
