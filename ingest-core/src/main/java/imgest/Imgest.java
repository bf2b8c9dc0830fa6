package imgest;

import imgest.api.Agreement;
import imgest.api.Check;
import imgest.api.Cursor;
import imgest.api.DuplicateGroup;
import imgest.api.ExportReport;
import imgest.api.Hit;
import imgest.api.ImgestException;
import imgest.api.Internal;
import imgest.api.Location;
import imgest.api.ModelInfo;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.SearchOptions;
import imgest.api.StoreInfo;
import imgest.api.StoreStatus;
import imgest.api.StoredImage;
import imgest.dataset.Comparison;
import imgest.dataset.Doctor;
import imgest.dataset.Edits;
import imgest.dataset.LocalListing;
import imgest.dataset.OpenStore;
import imgest.dataset.Queries;
import imgest.dataset.Searches;
import imgest.dataset.StoredRows;
import imgest.export.Export;
import imgest.export.ExportTarget;
import imgest.row.Row;
import imgest.run.Ingestion;
import imgest.run.Wiring;
import imgest.settings.Configuration;
import imgest.state.RunLog;
import imgest.store.Checklist;
import imgest.store.lucene.Duplicates;
import imgest.store.lucene.LuceneLocation;
import imgest.worker.Worker;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A store and a model: ingests folders, searches, and exports. The store is opened, and the model
 * loaded, when first needed, and kept until {@link #close}. Methods may be called from several
 * threads, and throw {@link ImgestException} with a message fit to show. Close it only once the
 * other calls have returned.
 */
public final class Imgest implements AutoCloseable {
  /** The most hits that one search returns. */
  public static final int MAX_HITS = Searches.MAX_HITS;

  /** A cosine that tells most resized or recompressed copies from other pictures. */
  public static final double NEAR_COPY = 0.93;

  private final Wiring wiring;
  private final Configuration settings;
  private final OpenStore store;
  private final Queries queries;

  Imgest(Wiring wiring) {
    this.settings = wiring.settings();
    this.wiring = wiring;
    this.store = new OpenStore(wiring.location());
    this.queries = new Queries(wiring, store);
  }

  public static ImgestBuilder builder() {
    return new ImgestBuilder();
  }

  /**
   * Ingests these files, and the images under these folders. A second run does only what has
   * changed.
   */
  public RunReport run(Path... folders) {
    return run(List.of(folders), new RunOptions());
  }

  /**
   * Ingests, creating the store if there is none. A bad file does not stop the run: see the
   * report's failures, and its problems.
   */
  public RunReport run(List<Path> folders, RunOptions options) {
    return ingest(folders.stream().map(Location::of).toList(), options);
  }

  /** The same, for prefixes of buckets too. */
  public RunReport ingest(List<Location> roots, RunOptions options) {
    store.requireOpen();
    return Ingestion.once(wiring, roots, options);
  }

  /** Returns the k images that best match the text, best first. */
  public List<Hit> search(String text, int k) {
    return search(query(text), k);
  }

  /** Returns the k images most like this one, best first. */
  public List<Hit> search(Path image, int k) {
    return search(query(image), k);
  }

  /** Returns the k rows nearest to a vector of the store's model, best first. */
  public List<Hit> search(float[] vector, int k) {
    return search(vector, k, new SearchOptions());
  }

  /** The same, among the rows that the options let through. {@link #query} gives the vector. */
  public List<Hit> search(float[] vector, int k, SearchOptions options) {
    Searches searches = new Searches(store.get(), settings.pathMap());
    // A server does its own searching, so an ingest has no reason to wait for it.
    return wiring.location() instanceof LuceneLocation
        ? wiring.cores().urgently(() -> searches.run(vector, k, options))
        : searches.run(vector, k, options);
  }

  /** Returns the SQL that such a search sends, if the store is a Doris table. */
  public Optional<String> searchSql(float[] vector, int k, SearchOptions options) {
    return new Searches(store.get(), settings.pathMap()).sql(vector, k, options);
  }

  /** Returns the text's vector for searching the store, whose model it is checked to be. */
  public float[] query(String text) {
    return queries.forStore(Queries.ofText(text));
  }

  /** Returns the image's vector for searching the store, whose model it is checked to be. */
  public float[] query(Path image) {
    return query(Location.of(image));
  }

  public float[] query(Location image) {
    return queries.forStore(queries.ofImage(image));
  }

  /** The same for the bytes of an image file. */
  public float[] query(byte[] image) {
    return queries.forStore(Queries.ofImage(image));
  }

  /** Returns the text's unit vector. This needs no store; if there is one, it sets the width. */
  public float[] embed(String text) {
    return queries.anywhere(Queries.ofText(text));
  }

  /** Returns the image's unit vector. This needs no store; if there is one, it sets the width. */
  public float[] embed(Path image) {
    return embed(Location.of(image));
  }

  public float[] embed(Location image) {
    return queries.anywhere(queries.ofImage(image));
  }

  /** The same for the bytes of an image file. */
  public float[] embed(byte[] image) {
    return queries.anywhere(Queries.ofImage(image));
  }

  /** Lists every row, in the order of the stored paths. */
  public Cursor<StoredImage> list() {
    return new LocalListing(store.get(), List.of(""), settings.pathMap());
  }

  /** Lists the rows of the files under a folder, which need not exist any more. */
  public Cursor<StoredImage> list(Path folder) {
    return list(Location.of(folder));
  }

  public Cursor<StoredImage> list(Location folder) {
    return new LocalListing(
        store.get(), settings.pathMap().storedPrefixes(folder), settings.pathMap());
  }

  /** Returns the groups of images with the same bytes, or joined by cosines of at least this. */
  public List<DuplicateGroup> duplicates(double minScore) {
    return Duplicates.find(store.get(), SearchOptions.requireCosine(minScore), settings.listener())
        .stream()
        .map(
            group ->
                new DuplicateGroup(
                    group.identical(),
                    group.score(),
                    group.paths().stream().map(settings.pathMap()::toLocal).toList()))
        .toList();
  }

  /** Deletes the rows of a file, or of all under a folder, and returns how many there were. */
  public long remove(Path path, boolean dryRun) {
    return remove(Location.of(path), dryRun);
  }

  public long remove(Location path, boolean dryRun) {
    store.requireOpen();
    return new Edits(settings, wiring.location(), wiring.state(), dryRun).remove(path);
  }

  /** Gives the rows of a file or folder its new path, and returns how many there were. */
  public long move(Path from, Path to, boolean dryRun) {
    return move(Location.of(from), Location.of(to), dryRun);
  }

  public long move(Location from, Location to, boolean dryRun) {
    store.requireOpen();
    return new Edits(settings, wiring.location(), wiring.state(), dryRun).move(from, to);
  }

  public StoreStatus status() {
    return new StoreStatus(store.get().info(), store.get().count());
  }

  /**
   * Writes every row to a .parquet, .jsonl, .csv or .npy file, or to a folder of Parquet. The
   * output appears only when it is complete, and replaces an earlier one only if told to.
   */
  public ExportReport export(Path path, boolean overwrite) {
    return export(Location.of(path), overwrite);
  }

  public ExportReport export(Location place, boolean overwrite) {
    ExportTarget target =
        ExportTarget.of(place, ExportTarget.IfExists.replacing(overwrite), wiring.storage());
    StoreInfo info = store.get().info();
    try (Export export = target.open(info.dimension(), info.columns());
        Cursor<Row> rows = store.get().rows("")) {
      rows.forEach(export::write);
      return new ExportReport(export.commit(), export.rows());
    }
  }

  /**
   * Checks in order what a run needs, up to the first failure, and reports each finding. Returns
   * whether none failed. With {@code write}, it also stores, finds and deletes one row.
   */
  public boolean doctor(boolean write, Consumer<Check> report) {
    Checklist list = new Checklist(report);
    new Doctor(wiring.location(), wiring.models(), wiring.guard(), list).examine(write);
    return !list.hasFailed();
  }

  /**
   * Mends a damaged embedded store: drops the rows that fail their checksums, and keeps the rest.
   * The next run embeds the files whose rows were dropped. Returns what was done, in a sentence.
   */
  public String repair() {
    store.requireOpen();
    return wiring.location().repair();
  }

  /** Embeds up to this many of a folder's images with these settings and with the reference's. */
  public Agreement compare(Path folder, int limit) {
    if (limit < 1 || limit > 1000) {
      throw ImgestException.invalid(
          "Cannot compare %s images. Give --limit a number from 1 to 1000.".formatted(limit));
    }
    return new Comparison(settings, wiring.state())
        .run(folder, limit, wiring.models().resolve(Optional.empty()), queries.standaloneEncoder());
  }

  /** Describes the named models. Uses no network. */
  public List<ModelInfo> models() {
    return wiring.models().named();
  }

  /** Loads what queries need, so that the first does not wait. Says whether texts can be used. */
  @Internal
  public boolean prepareQueries() {
    return queries.prepare();
  }

  @Internal
  public StoredRows rows() {
    return new StoredRows(store, settings.pathMap(), wiring.storage());
  }

  @Internal
  public RunLog runLog() {
    return new RunLog(wiring.state());
  }

  /** Returns a worker that has not started, but is already the shard's only writer. */
  @Internal
  public Worker worker(Worker.Plan plan) {
    store.requireOpen();
    return new Worker(wiring, plan);
  }

  @Override
  public void close() {
    store.close();
    wiring.close();
  }
}
