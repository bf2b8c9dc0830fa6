package imgest.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.Cursor;
import imgest.api.ImgestException;
import imgest.io.TextInput;
import imgest.row.Column;
import imgest.row.Cursors;
import imgest.source.table.DuckDbEntries;
import imgest.source.table.FileEntry;
import imgest.source.table.JsonEntries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The formats that can be imported, each named for its suffix. A folder holds Parquet files. */
enum ImportFormat {
  PARQUET,
  JSONL,
  CSV,
  NPY;

  static ImportFormat of(Path path) {
    if (!Files.exists(path)) {
      throw ImgestException.invalid(
          "Cannot import %s: there is no such file. Check its name.", path);
    }
    return Stream.of(values())
        .filter(format -> Files.isDirectory(path) ? format == PARQUET : format.names(path))
        // A pipe could not be read twice, once to check it and once to store it.
        .filter(format -> Files.isDirectory(path) || Files.isRegularFile(path))
        .findFirst()
        .orElseThrow(
            () ->
                ImgestException.invalid(
                    "Cannot import %s. Name a .parquet, .jsonl, .csv or .npy file, or a folder of"
                        + " Parquet files.",
                    path));
  }

  private boolean names(Path file) {
    return file.toString().toUpperCase(Locale.ROOT).endsWith("." + name());
  }

  /** Returns the types that this format can only write as text. */
  List<Column.Type> typesWrittenAsText() {
    return switch (this) {
      case CSV ->
          List.of(
              Column.Type.LONG,
              Column.Type.DOUBLE,
              Column.Type.BOOLEAN,
              Column.Type.DATE,
              Column.Type.DATETIME);
      case JSONL -> List.of(Column.Type.DATETIME);
      case PARQUET, NPY -> List.of();
    };
  }

  Cursor<FileEntry> read(Path path) {
    return switch (this) {
      case JSONL ->
          new JsonEntries(
              path.toString(), () -> TextInput.reader(Files.newInputStream(path), UTF_8));
      case CSV -> new DuckDbEntries(path, DuckDbEntries.CSV);
      case NPY -> new NpyEntries(path);
      case PARQUET ->
          Cursors.chain(
              Files.isDirectory(path) ? parts(path) : List.of(path),
              file -> new DuckDbEntries(file, DuckDbEntries.PARQUET),
              entry -> entry);
    };
  }

  /** Leaves out what starts with a dot or an underscore, where writers keep unfinished parts. */
  private List<Path> parts(Path folder) {
    try (Stream<Path> all = Files.walk(folder.resolve("."))) {
      List<Path> parts =
          all.map(file -> folder.resolve(".").relativize(file))
              .filter(file -> names(file) && !file.toString().matches("(?s)(.*[/\\\\])?[._].*"))
              .map(folder::resolve)
              .filter(Files::isRegularFile)
              .sorted()
              .toList();
      if (parts.isEmpty()) {
        throw ImgestException.invalid(
            "Cannot import %s: it holds no .parquet file. For a store, use `imgest copy`.", folder);
      }
      return parts;
    } catch (IOException | UncheckedIOException e) {
      throw FileEntry.unreadable(folder, ImgestException.reason(ImgestException.rootOf(e)));
    }
  }
}
