package imgest.cli.dataset;

import imgest.api.ImgestException;
import imgest.io.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.lang3.StringUtils;

/**
 * Reads the queries or labels of a file: one a line, or a column of a table as a spreadsheet saves
 * it.
 */
record EntryList(String column, String plural, int most) {
  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_CHARACTERS = 10_000;

  /** A header is looked for in so many lines, since a title may stand above it. */
  private static final int HEADER_LINES = 10;

  /** Takes {@code -} for standard input. */
  List<String> read(Path file, InputStream standardInput) {
    String name = file.equals(Path.of("-")) ? "standard input" : file.toString();
    try (InputStream in = file.equals(Path.of("-")) ? standardInput : Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("it is over the limit of 64 MiB. Split it");
      }
      return entries(
          name.toLowerCase(Locale.ROOT).endsWith(".csv"),
          TextInput.decode(bytes)
              .filter(text -> text.indexOf('\0') < 0)
              .orElseThrow(() -> new IOException("it is not UTF-8 text. Save it as UTF-8")));
    } catch (IOException | UncheckedIOException e) {
      throw ImgestException.invalid(
          "Cannot read the %s in %s: %s.",
          plural, name, ImgestException.reason(ImgestException.rootOf(e)));
    }
  }

  private List<String> entries(boolean isCsv, String text) throws IOException {
    Optional<List<String>> cells = ofColumn(text);
    if (cells.isEmpty()
        && isCsv
        && text.lines()
            .filter(line -> !unquoted(line).isEmpty())
            .allMatch(line -> line.matches("[^\"]*[,;].*[^,;\\s].*"))) {
      throw new IOException(
          "it has several columns, and none has the header %s. Give one that header"
              .formatted(column));
    }
    List<String> entries = new ArrayList<>();
    for (String cell : cells.orElseGet(() -> text.lines().map(EntryList::unquoted).toList())) {
      String entry = bare(cell);
      if (entry.contains("\t") || entry.length() > MAX_CHARACTERS) {
        throw new IOException(
            "\"%.40s\" %s. Write one %s a line, or give their column the header %3$s"
                .formatted(
                    entry,
                    entry.contains("\t")
                        ? "has several cells"
                        : "is over " + MAX_CHARACTERS + " characters",
                    column));
      }
      if (!entry.isEmpty()) {
        entries.add(entry);
      }
    }
    if (entries.isEmpty() || entries.size() > most) {
      throw new IOException(
          "it has %s. Give from 1 to %s, one a line".formatted(entries.size(), most));
    }
    return entries;
  }

  /** Returns the cells below a header that names the column, if the text has one. */
  private Optional<List<String>> ofColumn(String text) throws IOException {
    List<String> start = text.lines().limit(HEADER_LINES).toList();
    for (int line = 0; line < start.size(); line++) {
      for (char delimiter : new char[] {'\t', ',', ';'}) {
        List<String> names =
            Stream.of(start.get(line).split(String.valueOf(delimiter), -1))
                .map(cell -> unquoted(cell).toLowerCase(Locale.ROOT))
                .toList();
        char separator = delimiter;
        int index = Math.max(names.indexOf(column), names.indexOf(plural));
        // Further down, "label" is a label like any other, unless only a title stands above it.
        if (index >= 0
            && names.size() == 1
            && (line == 0
                || (bare(start.get(line - 1)).isEmpty()
                    && start.stream()
                            .limit(line)
                            .filter(above -> !unquoted(above).isEmpty())
                            .count()
                        <= 1))) {
          return Optional.of(text.lines().skip(line + 1L).map(EntryList::unquoted).toList());
        }
        if (index >= 0
            && names.size() > 1
            && (line == 0
                || text.lines()
                    .skip(line + 1L)
                    .filter(below -> !below.isBlank())
                    .limit(1)
                    .allMatch(below -> below.indexOf(separator) >= 0))) {
          String body = text.lines().skip(line + 1L).collect(Collectors.joining("\n"));
          try (CSVParser rows =
              CSVFormat.RFC4180
                  .builder()
                  .setDelimiter(delimiter)
                  .setTrailingData(true)
                  .get()
                  .parse(new StringReader(body))) {
            return Optional.of(
                rows.stream()
                    .filter(row -> row.size() > index)
                    .map(row -> row.get(index).replaceAll("\\s+", " "))
                    .toList());
          }
        }
      }
    }
    return Optional.empty();
  }

  /** A spreadsheet quotes a cell that has a comma, and pads a line with delimiters. */
  private static String unquoted(String line) {
    String text = bare(StringUtils.stripEnd(bare(line), ",;"));
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
        ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
        : text;
  }

  private static String bare(String text) {
    return StringUtils.strip(text.strip(), " \t\u00a0\uFEFF");
  }
}
