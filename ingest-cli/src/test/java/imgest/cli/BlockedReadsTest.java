package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.Imgest;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.S3Options;
import imgest.row.Schema;
import imgest.run.ShardWriter;
import imgest.source.ForwardingSource;
import imgest.source.Opener;
import imgest.source.PathMap;
import imgest.source.Roots;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.state.RunRecorder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A named pipe that nobody writes to stands for a file on a stale mount. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BlockedReadsTest extends CliTestBase {
  private Path pipe;

  @BeforeEach
  void aStoreAndAPipe() throws Exception {
    environment.put("IMGEST_STORE", home.resolve("store").toString());
    ingest().exits(0);
    environment.put("IMGEST_READ_TIMEOUT", "1");
    pipe = home.resolve("pipe.png");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
  }

  @AfterEach
  void releaseTheReaders() throws IOException {
    new RandomAccessFile(pipe.toFile(), "rw").close();
  }

  @Test
  void searchAndEmbedNameTheFile() {
    imgest("search", "--image", pipe).exits(1).says("pipe.png: no answer for 1 s");
    imgest("embed", "--image", pipe).exits(1).says("pipe.png: no answer for 1 s");
  }

  @Test
  void aRunGoesOnKeepsTheRowAndTriesAgainNextTime() throws IOException {
    Path house = images.resolve("house.png");
    Path kept = home.resolve("house.png");
    change("house.png");
    change("new.png");
    Files.copy(house, kept, StandardCopyOption.COPY_ATTRIBUTES);

    RunReport report = runSwapping(house);

    assertThat(report.failures())
        .anyMatch(file -> file.path().equals(house.toString()) && file.reason().contains("1 s"));
    assertThat(rows()).containsKeys(house.toString(), images + "/new.png");
    Files.move(kept, house, StandardCopyOption.REPLACE_EXISTING);
    run().exits(0).counts("scanned=13 embedded=1 unchanged=12");
  }

  /** Runs with --prune, and swaps the file for the pipe between the scan and its read. */
  private RunReport runSwapping(Path file) {
    Imgest imgest =
        Imgest.builder().environment(environment).store(environment.get("IMGEST_STORE")).open();
    RunOptions options = new RunOptions().prune(true);
    Source source =
        new ForwardingSource(
            Roots.of(
                List.of(Location.of(images)),
                options,
                PathMap.NONE,
                new Storage(new S3Options(), environment))) {
          @Override
          public Opener opener(String path) {
            try {
              if (path.equals(file.toString())) {
                Files.delete(file);
                Files.createLink(file, pipe);
              }
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            return super.opener(path);
          }
        };
    try (ShardWriter ingestion = imgest.ingester().begin(options, Schema.NONE)) {
      return ingestion.run(source, options, RunRecorder.unrecorded());
    } finally {
      imgest.close();
    }
  }
}
