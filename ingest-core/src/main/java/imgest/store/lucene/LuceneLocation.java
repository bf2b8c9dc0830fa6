package imgest.store.lucene;

import static imgest.io.Jackson.JSON;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.io.AtomicFiles;
import imgest.row.Schema;
import imgest.store.Checklist;
import imgest.store.RowReader;
import imgest.store.StoreLocation;
import imgest.store.StoreRecord;
import imgest.store.WritableStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.FieldInfos;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.LockObtainFailedException;
import org.apache.lucene.util.IOFunction;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** A folder that holds an embedded store, or will. */
public final class LuceneLocation implements StoreLocation {
  /** Lucene deletes files whose names look like its own, so it never gets the user's folder. */
  private static final String INDEX_FOLDER = "imgest-index";

  /** Version 2 added the rows' checksums, and the index of the package {@code graph}. */
  private static final int FORMAT = 2;

  private static final String KIND = "embedded, Lucene HNSW";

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
  public Optional<RowReader> openForReading() {
    return exists() ? Optional.of(opened(directory -> store(directory, null))) : Optional.empty();
  }

  @Override
  public Optional<WritableStore> openForWriting(Schema carried) {
    return exists()
        ? Optional.of(opened(directory -> store(directory, writer(directory, carried))))
        : Optional.empty();
  }

  @Override
  public boolean takesNewColumns() {
    return true;
  }

  @Override
  public boolean searchesHere() {
    return true;
  }

  private boolean exists() {
    if (!Files.notExists(recordFile)) {
      return true;
    }
    // Segments come only after the record, so here it was lost and not just never written.
    String[] segments = index.toFile().list((parent, file) -> file.endsWith(".si"));
    if (segments != null && segments.length > 0 && Files.notExists(recordFile)) {
      throw recordLost("is gone");
    }
    return false;
  }

  @Override
  public WritableStore create(VectorSpace space, int dimension, Schema carried) {
    return opened(
        directory -> {
          if (!exists()) {
            initialise(directory, new StoreRecord(dimension, space));
          }
          return store(directory, writer(directory, carried));
        });
  }

  /** The record comes last, so a store that has one is complete. */
  private void initialise(FSDirectory directory, StoreRecord record) throws IOException {
    try (IndexWriter empty = new IndexWriter(directory, new IndexWriterConfig(null))) {
      if (Files.notExists(recordFile)) {
        empty.commit();
        writeRecord(record);
      }
    }
  }

  @Override
  public void examine(Checklist list) {
    list.check(
        "store",
        () ->
            exists()
                ? name() + ": " + KIND
                : name() + " does not exist yet; `imgest run` creates it");
    if (!list.hasFailed() && exists()) {
      list.check("checksums", () -> closing(directory -> verify(directory, list)));
    }
  }

  private String verify(FSDirectory directory, Checklist list) throws IOException {
    int width = readRecord().space().dimension();
    new Integrity(name(), index).verifyFiles();
    try (DirectoryReader reader = DirectoryReader.open(directory)) {
      FieldInfo vectors = FieldInfos.getMergedFieldInfos(reader).fieldInfo(RowDocument.VECTOR);
      if (vectors != null && vectors.getVectorDimension() != width) {
        throw recordLost("gives another width than the rows have");
      }
      long old = SegmentWriter.rowsToMigrate(reader);
      return old == 0
          ? "every file is intact"
          : list.warn(
              "Every file is intact, but %s rows are in format 1, and each search reads them all. The next `imgest run` rewrites them."
                  .formatted(old));
    }
  }

  @Override
  public void repair(Checklist list) {
    list.check(
        "repair",
        () ->
            exists()
                ? closing(
                    directory ->
                        new Repair(directory, readRecord().space().dimension(), this::raiseFormat)
                            .run(list))
                : "there is no store to repair");
  }

  private void writeRecord(StoreRecord record) throws IOException {
    byte[] json = JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(record.toFields(FORMAT));
    AtomicFiles.write(recordFile, json, AtomicFiles.Option.SYNC);
    IOUtils.fsync(index, true);
  }

  /** Marks the store as today's format, so that an older release refuses it by name. */
  private void raiseFormat() throws IOException {
    if (!String.valueOf(FORMAT).equals(readFields().get("format"))) {
      FileTime identity = Files.getLastModifiedTime(recordFile);
      writeRecord(readRecord());
      Files.setLastModifiedTime(recordFile, identity);
    }
  }

  private StoreRecord readRecord() throws IOException {
    return StoreRecord.fromFields(readFields(), name(), FORMAT);
  }

  private Map<String, String> readFields() throws IOException {
    try {
      Map<String, String> fields =
          JSON.readValue(Files.readAllBytes(recordFile), new TypeReference<>() {});
      return requireNonNullElse(fields, Map.of());
    } catch (JsonProcessingException e) {
      throw recordLost("is not valid JSON");
    }
  }

  private ImgestException recordLost(String how) {
    return new ImgestException(
        ErrorCode.STORE_REFUSED,
        "Cannot use the store %s: it is damaged (%s %s). Restore that file, or copy it from a new store of the same model and width."
            .formatted(name(), recordFile, how));
  }

  private SegmentWriter writer(FSDirectory directory, Schema carried) throws IOException {
    return new SegmentWriter(
        directory, readRecord().space().dimension(), carried, this::raiseFormat);
  }

  /** Closes the writer, and so frees its lock, if the store cannot be opened. */
  private LuceneStore store(FSDirectory directory, @Nullable SegmentWriter writer)
      throws IOException {
    try {
      StoreRecord record = readRecord();
      StoreInfo info =
          new StoreInfo(name(), KIND, record.dimension(), record.space(), MetadataColumn.ALL);
      // The record keeps the time at which the store was made.
      String identity = Files.getLastModifiedTime(recordFile).toString();
      return new LuceneStore(
          info, identity, record.space().dimension(), directory, writer, flushInterval);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(writer);
      throw e;
    }
  }

  private String closing(IOFunction<FSDirectory, String> work) {
    return opened(
        directory -> {
          try (directory) {
            return work.apply(directory);
          }
        });
  }

  /** Opens the index's folder for some work, and closes it only if the work fails. */
  private <T> T opened(IOFunction<FSDirectory, T> work) {
    FSDirectory directory;
    try {
      directory = FSDirectory.open(index);
    } catch (IOException e) {
      throw Integrity.unavailable("open", name(), e);
    }
    try {
      return work.apply(directory);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(directory);
      throw e instanceof LockObtainFailedException
          ? new ImgestException(
              ErrorCode.STORE_BUSY,
              "Cannot write to %s: another run is writing to it. Wait for that run, or stop it if it is a worker; searches work meanwhile."
                  .formatted(folder),
              e)
          : new Integrity(name(), index).explain("open", e);
    }
  }
}
