package imgest;

import imgest.api.Agreement;
import imgest.api.Answer;
import imgest.api.Check;
import imgest.api.Cursor;
import imgest.api.DuplicateGroup;
import imgest.api.DuplicateOptions;
import imgest.api.ExportReport;
import imgest.api.Hit;
import imgest.api.ImgestException;
import imgest.api.Internal;
import imgest.api.Label;
import imgest.api.Location;
import imgest.api.ModelInfo;
import imgest.api.Query;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.SearchOptions;
import imgest.api.StoreStatus;
import imgest.api.StoredImage;
import imgest.api.StoredRow;
import imgest.api.SuppliedItem;
import imgest.api.TransferOptions;
import imgest.api.TransferReport;
import imgest.api.settings.Wording;
import imgest.dataset.Classifier;
import imgest.dataset.Comparison;
import imgest.dataset.Doctor;
import imgest.dataset.OpenStore;
import imgest.dataset.Queries;
import imgest.dataset.RowEdits;
import imgest.dataset.Searches;
import imgest.dataset.StoredRows;
import imgest.dataset.duplicates.DuplicateFinder;
import imgest.embed.Cores;
import imgest.export.Export;
import imgest.export.ExportTarget;
import imgest.io.Parallel;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.run.Ingester;
import imgest.run.StoreLocations;
import imgest.settings.Configuration;
import imgest.source.Storage;
import imgest.space.StoreModel;
import imgest.state.RunLog;
import imgest.store.Checklist;
import imgest.store.RowReader;
import imgest.store.StoreLocation;
import imgest.transfer.TransferTarget;
import imgest.worker.Worker;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A store and a model: ingests folders, searches, and exports. The store is opened, and the model
 * loaded, when first needed, and kept until {@link #close}. Methods may be called from several
 * threads, and throw {@link ImgestException} with a message fit to show. Only one call at a time
 * may write to the store: a second is refused. Close it only once the other calls have returned.
 */
public final class Imgest implements AutoCloseable {
  /** The most hits that one search returns. */
  public static final int MAX_HITS = Searches.MAX_HITS;

  /** A cosine that tells most resized or recompressed copies from other pictures. */
  public static final double NEAR_COPY = DuplicateFinder.NEAR;

  /** So many queries are embedded before the first of them is answered. */
  private static final int QUERIES_AT_ONCE = 256;

  private final Configuration settings;
  private final Wording wording;
  private final StoreLocation location;
  private final Storage storage;
  private final StoreModel model;
  private final Cores cores;
  private final OpenStore store;
  private final Queries queries;

  Imgest(Configuration settings, Wording wording) {
    this.wording = wording;
    this.settings = settings;
    this.location = StoreLocations.parse(settings);
    this.storage = settings.openStorage();
    this.model = new StoreModel(settings, location.name(), storage);
    this.cores = new Cores(settings.encoder().threads());
    this.store = new OpenStore(location);
    this.queries = new Queries(settings, model, store, cores);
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

  /** The same, for prefixes of buckets and for URLs too. */
  public RunReport ingest(List<Location> roots, RunOptions options) {
    return wording.during(() -> ingester().run(roots, options));
  }

  /**
   * Ingests the caller's own items, as {@link #run} does files: one whose version is the stored one
   * is left alone, and equal content is embedded once. The items are all held in memory, but their
   * content is read only as it is needed. A new store gets their columns, and so does an embedded
   * one; an existing Doris table must have them.
   */
  public RunReport ingestItems(Iterable<SuppliedItem> items, RunOptions options) {
    return wording.during(() -> ingester().runItems(items, options));
  }

  /** Returns the k images that best match the text, best first. */
  public List<Hit> search(String text, int k) {
    return search(query(text), k, new SearchOptions().kind(Query.Kind.TEXT));
  }

  /** Returns the k images most like this one, best first. */
  public List<Hit> search(Path image, int k) {
    return search(query(image), k, new SearchOptions().kind(Query.Kind.PICTURE));
  }

  /** Returns the k rows most like the stored row with this key. It or a copy of it comes first. */
  public List<Hit> searchLike(String key, int k) {
    return search(vectorOf(key), k, new SearchOptions().kind(Query.Kind.PICTURE));
  }

  /** Returns the vector of the row with this key or path, for a search. It needs no model. */
  public float[] vectorOf(String key) {
    return wording.during(() -> storedRows().vectorOf(key));
  }

  /** Returns the k rows nearest to a vector of the store's model, best first. */
  public List<Hit> search(float[] vector, int k) {
    return search(vector, k, new SearchOptions());
  }

  /** The same, among the rows that the options let through. {@link #query} gives the vector. */
  public List<Hit> search(float[] vector, int k, SearchOptions options) {
    return search(vector, k, options, options.kind());
  }

  private List<Hit> search(
      float[] vector, int k, SearchOptions options, Query.@Nullable Kind kind) {
    Supplier<List<Hit>> search = () -> searches().run(vector, k, options, queries.strongFrom(kind));
    // A server does its own searching, so an ingest has no reason to wait for it.
    return wording.during(() -> location.searchesHere() ? cores.urgently(search) : search.get());
  }

  /**
   * Answers many queries in order, and embeds them in batches. A picture that cannot be read fails
   * alone.
   */
  public void searchAll(
      List<Query> asked, int k, SearchOptions options, Consumer<Answer> receiver) {
    for (List<Query> batch : Parallel.batches(asked, QUERIES_AT_ONCE)) {
      Parallel.map(
              cores.count(),
              wording.during(() -> queries.embedAll(batch, storage)),
              each ->
                  new Answer(
                      each.query(),
                      each.failure() == null
                          ? search(each.vector(), k, options, each.query().kind())
                          : List.of(),
                      each.failure()))
          .forEach(receiver);
    }
  }

  /**
   * Gives each row that passes a condition its k best labels, from its stored vector, in the order
   * of the keys.
   *
   * @param template of each label's prompt, such as <code>a photo of a {}.</code>
   */
  public void classify(
      List<String> labels,
      String template,
      int k,
      @Nullable String where,
      Consumer<Label> receiver) {
    List<String> distinct = labels.stream().distinct().toList();
    List<Query> prompts = Classifier.prompts(distinct, template, k);
    RowReader rows = storedRows().where(where);
    List<float[]> vectors =
        wording.during(() -> queries.embedAll(prompts, storage)).stream()
            .map(Queries.Embedded::vector)
            .toList();
    new Classifier(distinct, vectors).run(rows, storedRows(), k, cores.count(), receiver);
  }

  /**
   * Returns the k files or rows whose text best matches the words, by BM25, each with a snippet. It
   * reads the text of pages, a table's text columns and an archive's captions, and needs no model.
   */
  public List<Hit> searchWords(String words, int k, SearchOptions options) {
    return wording.during(() -> searches().words(words, k, options));
  }

  /** Says whether the store has text for {@link #searchWords}. */
  public boolean hasText() {
    return wording.during(() -> searches().hasText());
  }

  @Internal
  public Searches searches() {
    return new Searches(store.get(), settings.pathMap());
  }

  /** Returns the SQL that a search for a vector sends, if the store is a Doris table. */
  public Optional<String> searchSql(float[] vector, int k, SearchOptions options) {
    return wording.during(() -> searches().sql(vector, k, options));
  }

  /** Returns the text's vector for searching the store, whose model it is checked to be. */
  public float[] query(String text) {
    return wording.during(() -> queries.forStore(Queries.ofText(text)));
  }

  /** Returns the image's vector for searching the store, whose model it is checked to be. */
  public float[] query(Path image) {
    return query(Location.of(image));
  }

  public float[] query(Location image) {
    return wording.during(() -> queries.forStore(Queries.ofImage(image, storage)));
  }

  /** The same for the bytes of an image file. */
  public float[] query(byte[] image) {
    return wording.during(() -> queries.forStore(Queries.ofImage("the image", image)));
  }

  /** Returns the text's unit vector. This needs no store; if there is one, it sets the width. */
  public float[] embed(String text) {
    return wording.during(() -> queries.anywhere(Queries.ofText(text)));
  }

  /** Returns the image's unit vector. This needs no store; if there is one, it sets the width. */
  public float[] embed(Path image) {
    return embed(Location.of(image));
  }

  public float[] embed(Location image) {
    return wording.during(() -> queries.anywhere(Queries.ofImage(image, storage)));
  }

  /** The same for the bytes of an image file. */
  public float[] embed(byte[] image) {
    return wording.during(() -> queries.anywhere(Queries.ofImage("the image", image)));
  }

  /** Lists every row, in the order of the stored paths. */
  public Cursor<StoredImage> list() {
    return list(null, null);
  }

  /** Lists the rows of the files under a folder, which need not exist any more. */
  public Cursor<StoredImage> list(Path folder) {
    return list(Location.of(folder));
  }

  public Cursor<StoredImage> list(Location folder) {
    return list(folder, null);
  }

  /**
   * The same for the rows that pass a condition, as {@link SearchOptions#where} takes it. Either
   * may be null.
   */
  public Cursor<StoredImage> list(@Nullable Location folder, @Nullable String where) {
    return wording.during(() -> storedRows().list(folder, where));
  }

  /** Reads every row with its vector, in the order of the stored keys. */
  public Cursor<StoredRow> rows() {
    return rows(null, null);
  }

  /** The same for the rows under a folder. */
  public Cursor<StoredRow> rows(Location folder) {
    return rows(folder, null);
  }

  /** The same for the rows that pass a condition. Either may be null. */
  public Cursor<StoredRow> rows(@Nullable Location folder, @Nullable String where) {
    return wording.during(() -> storedRows().read(folder, where));
  }

  /** Returns the groups of images with the same bytes, or joined by cosines of at least this. */
  public List<DuplicateGroup> duplicates(double minScore) {
    return duplicates(new DuplicateOptions().minScore(minScore));
  }

  /**
   * Returns the groups of copies, largest first. It reads their files to confirm them, and deletes
   * none.
   */
  public List<DuplicateGroup> duplicates(DuplicateOptions options) {
    return wording.during(
        () ->
            new DuplicateFinder(
                    store.get(), settings.pathMap(), storage, cores.count(), settings.listener())
                .find(options));
  }

  /** Deletes the rows of a file, or of all under a folder, and returns how many there were. */
  public long remove(Path path, boolean dryRun) {
    return remove(Location.of(path), dryRun);
  }

  public long remove(Location path, boolean dryRun) {
    return wording.during(() -> edits(dryRun).remove(path));
  }

  /**
   * Deletes the rows of the item with this key, which need not be a path, and returns how many
   * there were.
   */
  public long removeItem(String key, boolean dryRun) {
    return wording.during(() -> edits(dryRun).removeItem(key));
  }

  private RowEdits edits(boolean dryRun) {
    store.requireOpen();
    return new RowEdits(settings, location, dryRun);
  }

  /** Gives the rows of a file or folder its new path, and returns how many there were. */
  public long move(Path from, Path to, boolean dryRun) {
    return move(Location.of(from), Location.of(to), dryRun);
  }

  public long move(Location from, Location to, boolean dryRun) {
    return wording.during(() -> edits(dryRun).move(from, to));
  }

  public StoreStatus status() {
    return wording.during(() -> new StoreStatus(store.get().info(), store.get().count()));
  }

  /**
   * Writes every row to a .parquet, .jsonl, .csv or .npy file, or to a folder of Parquet. The
   * output appears only when it is complete, and replaces an earlier one only if told to.
   */
  public ExportReport export(Path path, boolean overwrite) {
    return export(Location.of(path), overwrite);
  }

  public ExportReport export(Location place, boolean overwrite) {
    return export(place, overwrite, null);
  }

  /** The same for the rows that pass a condition. */
  public ExportReport export(Location place, boolean overwrite, @Nullable String where) {
    ExportTarget target =
        ExportTarget.of(place, ExportTarget.IfExists.replacing(overwrite), storage);
    RowReader reader = storedRows().where(where);
    try (Export export = target.open(reader.info().dimension(), reader.schema());
        Cursor<Row> rows = reader.scan(KeyRange.ALL, RowReader.Detail.VECTOR)) {
      rows.forEach(export::write);
      return new ExportReport(export.commit(), export.rows());
    }
  }

  /**
   * Copies every row into another store, which is created if need be. Nothing is embedded. A second
   * call sends only what the target lacks or has in an older form. The target's listener hears the
   * progress, in rows.
   */
  public TransferReport copyTo(Imgest target, TransferOptions options) {
    return wording.during(
        () ->
            target.asTarget().copy(storedRows().where(options.where()), settings, model, options));
  }

  /**
   * Loads the vectors of a .parquet, .jsonl, .csv or .npy file, or of a folder of Parquet, into the
   * store, which is created if need be. The whole file is checked before anything is written. To
   * show that the vectors are this model's, a few of their files are embedded again.
   */
  public TransferReport importFile(Path file, TransferOptions options) {
    return wording.during(() -> asTarget().load(file, options));
  }

  private TransferTarget asTarget() {
    store.requireOpen();
    return new TransferTarget(settings, location, model);
  }

  /**
   * Checks in order what a run needs, up to the first failure, and reports each finding. Returns
   * whether none failed. With {@code write}, it also stores, finds and deletes one row.
   */
  public boolean doctor(boolean write, Consumer<Check> report) {
    Checklist list = new Checklist(report);
    new Doctor(location, model, list).examine(write);
    return !list.hasFailed();
  }

  /**
   * Mends a damaged embedded store: drops the rows that fail their checksums, and keeps the rest.
   * The next run embeds the files whose rows were dropped. Reports what was done, and returns
   * whether it worked.
   */
  public boolean repair(Consumer<Check> report) {
    store.requireOpen();
    Checklist list = new Checklist(report);
    location.repair(list);
    return !list.hasFailed();
  }

  /** Embeds up to this many of a folder's images with these settings and with the reference's. */
  public Agreement compare(Path folder, int limit) {
    if (limit < 1 || limit > 1000) {
      throw ImgestException.invalid(
          "Cannot compare %s images. Give --limit a number from 1 to 1000.".formatted(limit));
    }
    store.requireOpen();
    return new Comparison(model, storage, settings.listener()).run(folder, limit);
  }

  /** Describes the named models. Uses no network. */
  public List<ModelInfo> models() {
    return model.named();
  }

  /** Loads what queries need, so that the first does not wait. Says whether texts can be used. */
  @Internal
  public boolean prepareQueries() {
    return queries.prepare();
  }

  @Internal
  public StoredRows storedRows() {
    return new StoredRows(store, settings.pathMap(), storage);
  }

  @Internal
  public RunLog runLog() {
    return new RunLog(settings.stateOf(location.name()));
  }

  /** Returns a worker that has not started, but is already the shard's only writer. */
  @Internal
  public Worker worker(Worker.Assignment plan) {
    return new Worker(settings, ingester(), storage, plan);
  }

  @Internal
  public Ingester ingester() {
    store.requireOpen();
    return new Ingester(settings, location, model, storage, cores);
  }

  @Override
  public void close() {
    store.close();
    model.close();
    location.close();
    storage.close();
  }
}
