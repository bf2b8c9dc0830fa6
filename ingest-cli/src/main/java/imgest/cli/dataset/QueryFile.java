package imgest.cli.dataset;

import imgest.api.Location;
import imgest.api.Query;
import imgest.api.RunReport;
import imgest.source.FileKinds;
import imgest.source.FileNames;
import imgest.source.Locations;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads a file of queries. A line is a picture if it is an address or ends in a picture's
 * extension.
 */
final class QueryFile {
  private static final EntryList QUERIES = new EntryList("query", "queries", 1_000_000);

  private QueryFile() {}

  static List<Query> read(Path file, InputStream standardInput) {
    return QUERIES.read(file, standardInput).stream().map(line -> query(line, file)).toList();
  }

  /** A relative path is looked for in the working folder, and then beside the file. */
  private static Query query(String line, Path file) {
    if (Locations.isAddress(line)) {
      return Query.of(Location.parse(line));
    }
    if (FileKinds.of(line).filter(kind -> kind != RunReport.Skipped.RAW).isPresent()) {
      return Query.of(line);
    }
    Path here = FileNames.typed(line);
    Path beside = file.toAbsolutePath().resolveSibling(here);
    return Query.of(Location.of(Files.exists(here) || !Files.exists(beside) ? here : beside));
  }
}
