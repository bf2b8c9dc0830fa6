package imgest.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.io.AtomicFiles.Option;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class AtomicFilesTest {
  private static final byte[] NEW = "new".getBytes(UTF_8);

  @TempDir Path folder;

  @Test
  void aFailedWriteLeavesWhatWasThereAndNothingElse() throws IOException {
    Path old = Files.writeString(folder.resolve("old"), "old");
    AtomicFiles.Content failing =
        out -> {
          out.write(new byte[1 << 20]);
          throw new IOException("full");
        };

    assertThatIOException().isThrownBy(() -> AtomicFiles.write(old, failing));
    assertThatIOException().isThrownBy(() -> AtomicFiles.write(folder.resolve("other"), failing));
    AtomicFiles.checkWritable(old);

    assertThat(old).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("old");
    assertThatIOException().isThrownBy(() -> AtomicFiles.checkWritable(old.resolve("below")));
    assertThatIOException().isThrownBy(() -> AtomicFiles.checkWritable(folder));
  }

  @Test
  void aFileThatAppearsDuringTheWriteIsKeptIfAsked() {
    Path file = folder.resolve("file");

    assertThatThrownBy(
            () ->
                AtomicFiles.write(
                    file, out -> Files.writeString(file, "theirs"), Option.KEEP_EXISTING))
        .isInstanceOf(FileAlreadyExistsException.class);

    assertThat(file).hasContent("theirs");
    assertThat(folder.toFile().list()).containsExactly("file");
  }

  @Test
  void anInterruptedThreadCanStillWrite() throws IOException {
    Thread.currentThread().interrupt();
    try {
      AtomicFiles.write(folder.resolve("record"), NEW, Option.SYNC);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(folder.resolve("record")).hasContent("new");
  }

  @Test
  void theModeIsTheUsualOneUnlessItIsForTheOwnerOnly() throws IOException {
    Path secret = folder.resolve("private/secret");
    AtomicFiles.write(secret, NEW, Option.OWNER_ONLY, Option.SYNC);
    AtomicFiles.write(folder.resolve("plain"), NEW);

    assertThat(secret).hasContent("new");
    assertThat(mode(secret)).isEqualTo("rw-------");
    assertThat(mode(secret.getParent())).isEqualTo("rwx------");
    assertThat(mode(folder.resolve("plain")))
        .isEqualTo(mode(Files.createFile(folder.resolve("usual"))));
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  @Test
  @Timeout(60)
  void aLinkOrAPipeIsWrittenThroughAndStays() throws Exception {
    Path real = Files.writeString(folder.resolve("real"), "old");
    Path link = Files.createSymbolicLink(folder.resolve("link"), real);
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    FutureTask<String> reading = new FutureTask<>(() -> Files.readString(pipe));
    new Thread(reading).start();

    AtomicFiles.write(link, NEW);
    AtomicFiles.write(pipe, NEW);

    assertThat(link).isSymbolicLink();
    assertThat(real).hasContent("new");
    assertThat(Files.isRegularFile(pipe)).isFalse();
    assertThat(reading.get()).isEqualTo("new");
  }
}
