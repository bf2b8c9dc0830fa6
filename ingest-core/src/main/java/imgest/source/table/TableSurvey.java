package imgest.source.table;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.settings.Setting;
import imgest.io.NearestName;
import imgest.row.Column;
import imgest.row.Schema;
import imgest.source.Storage;
import imgest.source.StoredColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a run's tables before anything is written, and settles their {@link TableLayout}. It
 * reads text files whole, so a fault in one costs no half-done run. Parquet states its types.
 */
final class TableSurvey {
  private static final int MAX_COLUMNS = 1000;
  private static final int MAX_NAMES_SHOWN = 40;

  private final RunOptions options;
  private final Storage storage;
  private final String image;
  private final @Nullable String id;
  private final Map<String, ColumnSurvey> columns = new LinkedHashMap<>();

  TableSurvey(RunOptions options, Storage storage) {
    this.options = options;
    this.storage = storage;
    this.image =
        options.settings().find(Setting.IMAGE_COLUMN).orElse(TableFiles.IMAGEFOLDER_COLUMN).strip();
    this.id = options.settings().find(Setting.ID_COLUMN).map(String::strip).orElse(null);
  }

  void examine(TableFile file) {
    try {
      Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      switch (file.format()) {
        case CSV -> examineCsv(file, names);
        case JSONL -> examineJson(file, names);
        case PARQUET -> examineParquet(file, names);
      }
      FileEntry folders = new FileEntry(file.place(), 0, Map.of());
      file.partition()
          .forEach(
              (name, value) -> {
                if (names.add(name)) {
                  column(name).examineText(value, folders, false);
                }
              });
      // A part of JSON Lines without rows has no columns either.
      if (names.size() > file.partition().size()) {
        require(file, image, Setting.IMAGE_COLUMN, names);
        Optional.ofNullable(id).ifPresent(name -> require(file, name, Setting.ID_COLUMN, names));
      }
    } catch (ImgestException e) {
      throw file.explained(e);
    }
  }

  private void examineCsv(TableFile file, Set<String> names) {
    try (CsvEntries entries =
        new CsvEntries(file.place(), file.text(options.encoding(), storage), image)) {
      entries.columns().forEach(name -> addName(file, name, names));
      for (FileEntry entry : entries) {

        if (!entry.values().containsKey(CsvEntries.MISFIT)) {
          entry
              .values()
              .forEach(
                  (name, cell) ->
                      column(name).examineText((String) cell, entry, entries.hasSemicolons()));
        }
      }
    }
  }

  private void examineJson(TableFile file, Set<String> names) {
    try (JsonEntries entries =
        new JsonEntries(file.place(), () -> file.text(options.encoding(), storage))) {
      for (FileEntry entry : entries) {

        names.addAll(entry.values().keySet());
        entry.values().forEach((name, value) -> column(name).examine(value, entry));
      }
    }
  }

  private void examineParquet(TableFile file, Set<String> names) {
    try (ParquetFile parquet = new ParquetFile(file, storage)) {
      parquet
          .columns()
          .forEach((name, type) -> addName(file, name, names).declare(ParquetFile.typeOf(type)));
    }
  }

  private ColumnSurvey addName(TableFile file, String name, Set<String> names) {
    if (!names.add(name)) {
      throw ImgestException.invalid(
          "Cannot read %s: it has two columns named %s. Rename one.", file.place(), name);
    }
    return column(name);
  }

  private ColumnSurvey column(String name) {
    if (columns.size() > MAX_COLUMNS) {
      throw ImgestException.invalid(
          "Cannot read a table of over %s columns. Drop some.", MAX_COLUMNS);
    }
    return columns.computeIfAbsent(
        name.toLowerCase(Locale.ROOT), unknown -> new ColumnSurvey(name));
  }

  private static void require(TableFile file, String name, Setting<?> option, Set<String> names) {
    if (!names.contains(name)) {
      throw noSuchColumn(file.place(), name, option, names);
    }
  }

  static ImgestException noSuchColumn(
      String file, String name, Setting<?> option, Collection<String> names) {
    if (names.isEmpty()) {
      return ImgestException.invalid(
          "Cannot read %s: it is empty. Check that it was written whole.", file);
    }
    return ImgestException.invalid(
        "Cannot read %s: it has no column %s. Did you mean %s? Give %s one of: %s.",
        file,
        name,
        StringUtils.abbreviate(NearestName.to(name, names), 60),
        option,
        names.stream()
            .limit(MAX_NAMES_SHOWN)
            .map(each -> StringUtils.abbreviate(each, 60))
            .collect(Collectors.joining(", ")));
  }

  /** Decides which columns are stored, and as what. Call it once all files are examined. */
  TableLayout layout(String table, StoredColumns store, Listener listener) {
    List<CarriedColumn> carried = new ArrayList<>();
    keyColumns(store).forEach(carried::add);
    List<String> nested = new ArrayList<>();
    List<String> noRoom = new ArrayList<>();
    for (ColumnSurvey column : wanted(table)) {
      requireUsableName(column.name);
      Optional<Column.Type> type =
          store
              .schema()
              .column(column.name)
              .map(known -> column.hasFractions() ? Column.Type.DOUBLE : known.type())
              .or(column::type);
      Optional<Column> stored = type.flatMap(own -> store.holding(new Column(column.name, own)));
      if (column.isNested()) {
        nested.add(column.name);
      } else if (stored.isPresent()) {
        carried.add(column.into(stored.get()));
        column
            .strayCell()
            .filter(cell -> store.schema().column(column.name).isEmpty())
            .ifPresent(
                cell ->
                    listener.warning(
                        "The column %s is stored as text, since %s is no number. Filters will compare it as text, where '1000' is below '200'. To have numbers, mend such cells and fill a new store."
                            .formatted(column.name, cell)));
      } else if (type.isPresent()) {
        noRoom.add(column.name);
      }
    }
    if (options.settings().find(Setting.COLUMNS).isPresent()
        && !(nested.isEmpty() && noRoom.isEmpty())) {
      throw ImgestException.invalid(
          "Cannot store %s: %s. Take that out of %s.",
          String.join(", ", nested.isEmpty() ? noRoom : nested),
          nested.isEmpty()
              ? "the table has no column that could hold it, and imgest never alters a table"
              : "a column holds single values, and not lists, objects or bytes",
          Setting.COLUMNS);
    }
    if (!nested.isEmpty()) {
      listener.notice(
          "Leaving out the columns that hold lists, objects or bytes: "
              + String.join(", ", nested));
    }
    StoredColumns.reportNoRoom(noRoom, listener);
    return new TableLayout(image, id, carried);
  }

  /** Ids are stored under their own name too, and locations if the store has a column for them. */
  private List<CarriedColumn> keyColumns(StoredColumns store) {
    Map<String, Column> stored = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    store
        .schema()
        .column(image)
        .filter(column -> column.type() == Column.Type.STRING)
        .ifPresent(column -> stored.put(image, column));
    String key = requireNonNullElse(id, image);
    if (key.equalsIgnoreCase(store.key())) {
      stored.put(key, new Column(store.key(), Column.Type.STRING));
    } else if (id != null) {
      store
          .holding(new Column(column(id).name, Column.Type.STRING))
          .ifPresent(column -> stored.put(key, column));
    }
    return stored.entrySet().stream()
        .filter(each -> !Schema.isReserved(each.getKey()) && !column(each.getKey()).isNested())
        .map(each -> column(each.getKey()).into(each.getValue()))
        .toList();
  }

  private List<ColumnSurvey> wanted(String table) {
    List<String> names =
        options
            .settings()
            .find(Setting.COLUMNS)
            .map(
                list ->
                    Stream.of(list.split("[,，]", -1))
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .toList())
            .orElseGet(() -> columns.keySet().stream().filter(name -> !name.isBlank()).toList());
    return names.stream()
        .filter(name -> !name.equalsIgnoreCase(image) && !name.equalsIgnoreCase(id))
        .map(
            name ->
                Optional.ofNullable(columns.get(name.toLowerCase(Locale.ROOT)))
                    .orElseThrow(
                        () -> noSuchColumn(table, name, Setting.COLUMNS, columns.keySet())))
        .distinct()
        .toList();
  }

  private void requireUsableName(String name) {
    boolean reserved = Schema.isReserved(name) && !column(name).isNested();
    if (reserved || name.chars().anyMatch(Character::isISOControl)) {
      throw ImgestException.invalid(
          "Cannot take the column %s: %s. Rename it, or name the columns that you want with %s.",
          name,
          reserved
              ? "imgest fills a column of that name itself"
              : "its name has a control character",
          Setting.COLUMNS);
    }
  }
}
