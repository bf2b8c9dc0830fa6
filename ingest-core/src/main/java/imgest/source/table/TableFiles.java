package imgest.source.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport.Skipped;
import imgest.api.settings.Setting;
import imgest.row.Item;
import imgest.row.Version;
import imgest.source.Locations;
import imgest.source.PathMap;
import imgest.source.Roots;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.source.table.TableFile.Format;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the files of the tables that a user names. */
public final class TableFiles {
  /** The column of an imagefolder's metadata that names its pictures. */
  static final String IMAGEFOLDER_COLUMN = "file_name";

  private static final Pattern METADATA =
      Pattern.compile("(?is)(.*[/\\\\])?metadata\\.(csv|jsonl|parquet)");
  private static final Pattern PARTITION =
      Pattern.compile("(?<=^|[/\\\\])([^/\\\\=]+)=([^/\\\\]*)(?=[/\\\\])");

  /** Spark and Hive keep unfinished parts, and their own notes, under such names. */
  private static final Pattern UNFINISHED = Pattern.compile("(?s)(.*[/\\\\])?_.*");

  private TableFiles() {}

  /** Says whether a run's inputs are tables: by its options, or as an imagefolder's metadata. */
  public static boolean areTables(List<Location> roots, RunOptions options) {
    return options.settings().find(Setting.IMAGE_COLUMN).isPresent()
        || (!roots.isEmpty() && roots.stream().allMatch(root -> isMetadata(root.toString())));
  }

  /** Says whether a file has the name of an imagefolder's metadata. */
  public static boolean isMetadata(String path) {
    return path.contains("metadata.") && METADATA.matcher(path).matches();
  }

  static List<TableFile> of(List<Location> roots, PathMap paths, Storage storage)
      throws InterruptedException {
    Map<String, TableFile> files = new LinkedHashMap<>();
    for (Location root : roots) {
      if (root instanceof Location.OnWeb) {
        throw ImgestException.invalid(
            "Cannot read the table %s from the web. Download it first.", root);
      }
      String place = Locations.text(root);
      Optional<Version> stamp = storage.stamp(root);
      List<TableFile> own =
          stamp.isPresent()
              ? List.of(
                  new TableFile(place, format(place), stamp.get(), paths.toStored(place), Map.of()))
              : parts(root, paths, storage);
      own.forEach(file -> files.putIfAbsent(file.place(), file));
    }
    return List.copyOf(files.values());
  }

  private static Format format(String named) {
    if (named.matches("(?is).*\\.(xls[xmb]?|ods|et|numbers)")) {
      throw ImgestException.invalid(
          "Cannot read %s, which is a workbook: save it as CSV, in UTF-8.", named);
    }
    return Format.of(
            named.replaceFirst("(?i)\\.txt$", ".csv").replaceFirst("(?i)\\.json$", ".jsonl"))
        .orElseThrow(
            () ->
                ImgestException.invalid(
                    "Cannot read %s as a table. Name a .csv, .tsv, .jsonl or .parquet file, or a"
                        + " folder of them.",
                    named));
  }

  /** Takes a folder's metadata files if it is an imagefolder, and otherwise its parts. */
  private static List<TableFile> parts(Location folder, PathMap paths, Storage storage)
      throws InterruptedException {
    String root = Locations.text(folder).replaceFirst("/$", "");
    Listing listing = new Listing();
    Roots.of(List.of(folder), new RunOptions(), PathMap.NONE, storage).existing().scan(listing);
    List<String> all =
        listing.tables.stream()
            .filter(
                file ->
                    file.length() > root.length()
                        && !UNFINISHED.matcher(file.substring(root.length())).matches())
            .sorted()
            .toList();
    List<String> metadata = all.stream().filter(TableFiles::isMetadata).toList();
    List<String> files = listing.hasPictures && !metadata.isEmpty() ? metadata : all;
    if (files.isEmpty()) {
      throw ImgestException.invalid(
          "Cannot read %s as a table: it is no file, and no folder with .parquet, .jsonl, .csv or"
              + " .tsv files. Name the table, or leave %s out.",
          root, Setting.IMAGE_COLUMN);
    }
    List<TableFile> parts = new ArrayList<>();
    for (String file : files) {
      if (format(file) != format(files.get(0))) {
        throw ImgestException.invalid(
            "Cannot read %s as one table: it has files of two formats, such as %s and %s. Name the"
                + " files that you mean.",
            root, files.get(0), file);
      }
      Version stamp =
          storage
              .stamp(Locations.of(file))
              .orElseThrow(() -> FileEntry.unreadable(file, "it is gone"));
      parts.add(
          new TableFile(
              file,
              format(file),
              stamp,
              paths.toStored(root),
              partition(file.substring(root.length()))));
    }
    return parts;
  }

  /** What a scan of a folder finds. It skips tables, since they are no pictures. */
  private static final class Listing implements Source.Visitor {
    final List<String> tables = new ArrayList<>();
    boolean hasPictures;

    @Override
    public void item(Item picture) {
      hasPictures = true;
    }

    @Override
    public void skipped(String path, Skipped kind) {
      if (kind != Skipped.HIDDEN && Format.of(path).isPresent()) {
        tables.add(path);
      }
    }

    @Override
    public void unreadable(String path, String reason) {
      throw new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "Cannot list %s: %s. Fix its permissions or its volume.".formatted(path, reason));
    }
  }

  private static Map<String, String> partition(String relative) {
    Map<String, String> columns = new LinkedHashMap<>();
    PARTITION
        .matcher(relative)
        .results()
        .filter(folder -> !folder.group(2).equals("__HIVE_DEFAULT_PARTITION__"))
        .forEach(folder -> columns.put(folder.group(1), unescaped(folder.group(2))));
    return columns;
  }

  private static String unescaped(String value) {
    return URLDecoder.decode(
        value.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }
}
