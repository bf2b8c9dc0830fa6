package imgest.store.lucene;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.StoreInfo;
import imgest.api.StoreLocation;
import imgest.api.VectorSpace;
import imgest.api.VectorStore;
import imgest.store.StoreRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.IndexWriterConfig.OpenMode;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.LockObtainFailedException;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** A folder that holds an embedded store, or will. */
public final class LuceneLocation implements StoreLocation {
  /** Lucene deletes files whose names look like its own, so it never gets the user's folder. */
  private static final String INDEX_FOLDER = "imgest-index";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int BUFFER_MEGABYTES = 64;

  private static final Duration MAX_FLUSH_INTERVAL = Duration.ofSeconds(5);

  private final Path folder;
  private final Path index;
  private final Path recordFile;
  private final Duration flushInterval;

  public LuceneLocation(Path folder) {
    this(folder, MAX_FLUSH_INTERVAL);
  }

  /** Rows are committed at this age, if that is sooner than usual. */
  public LuceneLocation(Path folder, Duration maxAge) {
    this.flushInterval = Collections.min(List.of(maxAge, MAX_FLUSH_INTERVAL));
    this.folder = folder.toAbsolutePath().normalize();
    this.index = this.folder.resolve(INDEX_FOLDER);
    this.recordFile = index.resolve("store.json");
  }

  @Override
  public String name() {
    return folder.toString();
  }

  @Override
  public Optional<VectorStore> open(Access access) {
    if (Files.notExists(recordFile)) {
      // Segments come only after the record, so here it was lost and not just never written.
      String[] segments = index.toFile().list((parent, file) -> file.endsWith(".si"));
      if (segments != null && segments.length > 0 && Files.notExists(recordFile)) {
        throw LuceneStore.damaged(name(), recordFile + " is gone", null);
      }
      return Optional.empty();
    }
    return Optional.of(
        withDirectory(
            directory -> {
              StoreRecord record = readRecord();
              IndexWriter writer =
                  access == Access.WRITE ? writer(directory, OpenMode.APPEND) : null;
              return store(record, directory, writer);
            }));
  }

  @Override
  public VectorStore create(VectorSpace space, int dimension) {
    return withDirectory(
        directory -> {
          IndexWriter writer = writer(directory, OpenMode.CREATE_OR_APPEND);
          try {
            if (Files.notExists(recordFile)) {
              initialise(writer, new StoreRecord(dimension, space));
            }
            return store(readRecord(), directory, writer);
          } catch (IOException | RuntimeException e) {
            IOUtils.closeWhileHandlingException(writer);
            throw e;
          }
        });
  }

  /** The record comes last, so a store that has one is complete. */
  private void initialise(IndexWriter writer, StoreRecord record) throws IOException {
    if (writer.getDocStats().numDocs > 0) {
      throw LuceneStore.damaged(name(), recordFile + " is gone", null);
    }
    writer.commit();
    Path temporary = index.resolve("store.json.tmp");
    JSON.writerWithDefaultPrettyPrinter().writeValue(temporary.toFile(), record.toFields());
    IOUtils.fsync(temporary, false);
    Files.move(temporary, recordFile, StandardCopyOption.ATOMIC_MOVE);
    IOUtils.fsync(index, true);
  }

  private StoreRecord readRecord() throws IOException {
    try {
      Map<String, String> fields =
          JSON.readValue(Files.readAllBytes(recordFile), new TypeReference<>() {});
      return StoreRecord.fromFields(requireNonNullElse(fields, Map.of()), name());
    } catch (JsonProcessingException e) {
      throw LuceneStore.damaged(name(), recordFile + " is not valid JSON", e);
    }
  }

  private LuceneStore store(StoreRecord record, Directory directory, @Nullable IndexWriter writer)
      throws IOException {
    StoreInfo info =
        new StoreInfo(
            name(),
            "embedded, Lucene HNSW, format " + StoreRecord.FORMAT,
            record.dimension(),
            record.space(),
            MetadataColumn.ALL);
    // The record is written once.
    String identity = Files.getLastModifiedTime(recordFile).toString();
    return new LuceneStore(
        info, identity, record.space().dimension(), directory, writer, flushInterval);
  }

  private static IndexWriter writer(Directory directory, OpenMode mode) throws IOException {
    return new IndexWriter(
        directory,
        new IndexWriterConfig(null)
            .setCodec(WideHnswFormat.codec())
            .setOpenMode(mode)
            .setRAMBufferSizeMB(BUFFER_MEGABYTES)
            .setCommitOnClose(false));
  }

  private interface Opener {
    VectorStore open(Directory directory) throws IOException;
  }

  private VectorStore withDirectory(Opener opener) {
    Directory directory = null;
    try {
      directory = FSDirectory.open(index);
      VectorStore store = opener.open(directory);
      directory = null;
      return store;
    } catch (LockObtainFailedException e) {
      throw new ImgestException(
          ErrorCode.STORE_BUSY,
          "Cannot write to %s: another run is writing to it. Wait for that run, or stop it if it is a worker; searches work meanwhile."
              .formatted(folder),
          e);
    } catch (IOException e) {
      throw LuceneStore.failure("open", name(), e);
    } finally {
      IOUtils.closeWhileHandlingException(directory);
    }
  }
}
