package imgest.source.table;

import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport.Skipped;
import imgest.api.Shard;
import imgest.row.Schema;
import imgest.row.Version;
import imgest.source.FileFilter;
import imgest.source.Opener;
import imgest.source.PathMap;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.source.StoredColumns;
import imgest.source.web.Fetcher;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * The rows of some tables, or of some parts of them. A scan holds their keys, and a batch of rows.
 */
public final class TableSource implements Source {
  private static final int BATCH = 1024;
  private static final int BATCH_BYTES = 4 << 20;

  /** The files of a batch are looked at on this many threads, since each look may be a wait. */
  private static final int LOOKS = 32;

  private final List<TablePart> parts;
  private final TableLayout layout;
  private final Charset encoding;
  private final Shard shard;
  private final PathMap paths;
  private final Storage storage;

  /** Takes parts of tables, whose scan does not show which rows are gone. */
  public TableSource(
      List<TablePart> parts,
      TableLayout layout,
      RunOptions options,
      PathMap paths,
      Storage storage) {
    this.parts = parts;
    this.layout = layout;
    this.encoding = options.encoding();
    this.shard = options.shard();
    this.paths = paths;
    this.storage = storage;
  }

  /** Finds and checks the tables at these places, and fits their columns to the store's. */
  public static TableSource of(
      List<Location> roots,
      RunOptions options,
      StoredColumns store,
      PathMap paths,
      Storage storage,
      Listener listener)
      throws InterruptedException {
    List<TableFile> files = TableFiles.of(roots, paths, storage);
    TableSurvey survey = new TableSurvey(options, storage);
    files.forEach(survey::examine);
    return new TableSource(
        files.stream().map(TablePart::whole).toList(),
        survey.layout(roots.get(0).toString(), store, listener),
        options,
        paths,
        storage);
  }

  /**
   * Checks that tables can be read and have the columns that the options name. Returns their files.
   */
  public static List<String> check(List<Location> roots, RunOptions options, Storage storage)
      throws InterruptedException {
    List<TableFile> files = TableFiles.of(roots, PathMap.NONE, storage);
    files.forEach(new TableSurvey(options, storage)::examine);
    return files.stream().map(TableFile::place).toList();
  }

  public TableLayout layout() {
    return layout;
  }

  @Override
  public Schema carried() {
    return layout.schema();
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(LOOKS);
    try {
      Scan scan = new Scan(visitor, threads);
      for (TablePart part : parts) {
        part.read(
            layout, false, encoding, storage, (number, cells) -> scan.add(part, number, cells));
      }
      scan.flush();
      if (parts.stream().allMatch(part -> part.rows().equals(RowRange.ALL))) {
        visitor.endOfTables(tables(), scan.keys, scan.keyless);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private Set<String> tables() {
    return parts.stream().map(part -> part.file().table()).collect(Collectors.toSet());
  }

  /**
   * Reads only the keys, and reports the end of the tables. Returns the parts that others are to
   * scan: each row group of Parquet, and runs of a text file's rows.
   *
   * @param pieces how many runs to make of a text file, if it is long enough
   */
  public List<TablePart> split(int pieces, Visitor visitor) throws InterruptedException {
    Set<String> keys = new HashSet<>();
    List<TablePart> split = new ArrayList<>();
    long[] keyless = {0};
    for (TablePart whole : parts) {
      TableFile file = whole.file();
      NavigableSet<Long> repeated = new TreeSet<>();
      long[] last = {0};
      whole.read(
          layout,
          true,
          encoding,
          storage,
          (number, cells) -> {
            last[0] = number;
            // A struct's path is the key only if it has no bytes, which are not read here.
            boolean unsure =
                layout.id() == null && cells.containsKey(TablePart.pathOf(layout.image()));
            TableRow row = TableRow.of(file, number, cells, layout, paths);
            keyless[0] += row.keyless() ? 1 : 0;
            if (!keys.add(row.key()) && !unsure) {
              repeated.add(number);
            }
            if (unsure) {
              keys.add(TableRow.placeOf(file, number, paths));
            }
          });
      for (RowRange rows : ranges(file, last[0], pieces)) {
        split.add(
            new TablePart(
                file, rows, new HashSet<>(repeated.subSet(rows.first(), false, rows.end(), true))));
      }
    }
    visitor.endOfTables(tables(), keys, keyless[0]);
    return split;
  }

  private List<RowRange> ranges(TableFile file, long lastRow, int pieces) {
    if (file.format() == TableFile.Format.PARQUET) {
      try (ParquetFile parquet = new ParquetFile(file, storage)) {
        parquet.columns();
        return parquet.rowGroups();
      }
    }
    long step = Math.max(8, (lastRow + pieces - 1) / pieces);
    return LongStream.iterate(0, first -> first < lastRow, first -> first + step)
        .mapToObj(first -> new RowRange(first, first + step))
        .toList();
  }

  /** One pass over the rows. */
  private final class Scan {
    final Set<String> keys = new HashSet<>();
    private final Visitor visitor;
    private final ExecutorService threads;
    private final List<TableRow> batch = new ArrayList<>();
    long keyless;
    private long batchBytes;

    Scan(Visitor visitor, ExecutorService threads) {
      this.visitor = visitor;
      this.threads = threads;
    }

    void add(TablePart part, long number, Map<String, Object> cells) throws InterruptedException {
      TableRow row = TableRow.of(part.file(), number, cells, layout, paths);
      keyless += row.keyless() ? 1 : 0;
      if (!keys.add(row.key()) || part.repeated().contains(number)) {
        if (layout.id() == null && layout.carried().isEmpty()) {
          // A bare list that names a picture twice says nothing new.
          return;
        }
        row = TableRow.failing(TableRow.placeOf(part.file(), number, paths), repeats(row.key()));
      }
      if (!FileFilter.inShard(shard, row.key())) {
        visitor.skipped(row.key(), Skipped.FILTERED);
        return;
      }
      batch.add(row);
      batchBytes += row.picture() instanceof Picture.Inline inline ? inline.bytes().length : 0;
      if (batch.size() >= BATCH || batchBytes >= BATCH_BYTES) {
        flush();
      }
    }

    private String repeats(String key) {
      return layout.id() == null
          ? "its picture %s is repeated from an earlier row, which has the key (to keep both, name an --id-column)"
              .formatted(describe(key))
          : "its %s %s is repeated from an earlier row, which has the key (give each row its own)"
              .formatted(layout.id(), describe(key));
    }

    void flush() throws InterruptedException {
      List<Location> files = new ArrayList<>();
      for (TableRow row : batch) {
        if (row.picture() instanceof Picture.Elsewhere elsewhere) {
          files.add(elsewhere.location());
        }
      }
      Iterator<Optional<Version>> stamps = stamps(files).iterator();
      for (TableRow row : batch) {
        row.report(
            row.picture() instanceof Picture.Elsewhere ? stamps.next() : Optional.empty(),
            storage,
            visitor);
      }
      batch.clear();
      batchBytes = 0;
    }

    private List<Optional<Version>> stamps(List<Location> files) throws InterruptedException {
      List<Future<List<Optional<Version>>>> shares = new ArrayList<>();
      int share = files.size() / LOOKS + 1;
      for (int from = 0; from < files.size(); from += share) {
        List<Location> own = files.subList(from, Math.min(files.size(), from + share));
        shares.add(threads.submit(() -> storage.stamps(own)));
      }
      List<Optional<Version>> stamps = new ArrayList<>();
      try {
        for (Future<List<Optional<Version>>> answer : shares) {
          stamps.addAll(answer.get());
        }
      } catch (ExecutionException e) {
        if (e.getCause() instanceof ImgestException lost) {
          throw new ImgestException(
              lost.code(),
              "Cannot look at the table's pictures: %s. Run again once that is mended."
                  .formatted(lost.getMessage()),
              lost);
        }
        throw new IllegalStateException(e);
      }
      return stamps;
    }
  }

  @Override
  public List<String> roots() {
    return List.of();
  }

  @Override
  public Collection<String> namedItems() {
    return List.of();
  }

  @Override
  public boolean covers(String path) {
    return false;
  }

  @Override
  public Opener opener(String path) {
    throw new IllegalStateException("Each row brings its own way to its content");
  }

  @Override
  public int readers(int cores) {
    return Math.max(cores, Fetcher.REQUESTS);
  }

  @Override
  public boolean isGone(String path) {
    return false;
  }

  @Override
  public String describe(String path) {
    return Location.OnWeb.shown(paths.toLocal(path));
  }
}
