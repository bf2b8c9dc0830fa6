package imgest.state;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.row.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  private static final Journal.Note NOTE = Journal.Note.failed(new Version(1, 2), "bad", 1);

  @TempDir Path folder;

  @Test
  void aTornLineCostsOnlyItself() throws IOException {
    Path file = folder.resolve("notes.jsonl");
    Journal journal = new Journal(file);
    journal.append(Map.of("/a\n图.jpg", NOTE));
    journal.append(Map.of("/torn.jpg", NOTE));
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 9));
    journal.append(Map.of("/c.jpg", NOTE));
    assertThat(journal.read().notes()).isEqualTo(Map.of("/a\n图.jpg", NOTE, "/c.jpg", NOTE));
  }

  @Test
  void withdrawnNotesAreTidiedAway() throws IOException {
    Journal journal = new Journal(folder.resolve("notes.jsonl"));
    journal.append(Map.of("/a.jpg", NOTE, "/b.jpg", NOTE));
    journal.append(Collections.singletonMap("/a.jpg", null));
    Journal.Contents contents = journal.read();
    assertThat(contents).isEqualTo(new Journal.Contents(Map.of("/b.jpg", NOTE), true));
    journal.replace(contents.notes());
    assertThat(journal.read()).isEqualTo(new Journal.Contents(Map.of("/b.jpg", NOTE), false));
  }
}
