package imgest.source.table;

import static java.util.Objects.requireNonNull;

import imgest.api.Location;
import imgest.api.settings.Setting;
import imgest.row.Lookahead;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads a CSV or TSV file as people save it. The header is the widest of the first lines that has
 * the column of the pictures, which also tells the delimiter. So nothing has to be guessed.
 */
final class CsvEntries extends Lookahead<FileEntry> {
  /**
   * An entry whose cells do not fit the header has a {@link Misfit} under this name, which no
   * column can have.
   */
  static final String MISFIT = "";

  /** Why a line's cells cannot be trusted. */
  enum Misfit {
    EXTRA_CELLS("it has more cells than the header (put a cell with a delimiter in quotes)"),
    CUT_SHORT(
        "the file ends in the middle of it, as if cut short (if it is whole, end it with a line"
            + " break)");

    final String reason;

    Misfit(String reason) {
      this.reason = reason;
    }
  }

  /** A lone column is read with the first, so that commas in its URLs are left alone. */
  private static final List<Character> DELIMITERS = List.of('\t', ',', ';', '|');

  private static final int SEARCHED_CHARACTERS = 1 << 16;
  private static final int SEARCHED_LINES = 50;

  private final String file;
  private final Header header;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private int cellsOfFirstRow;
  private boolean hasShortRows;
  private char lastCharacter;
  private long nextLine = 1;

  /** The names are in lower case, and empty for a column without one. It is this record, from 1. */
  private record Header(char delimiter, long record, List<String> names) {}

  /** Closing it closes the reader. */
  CsvEntries(String file, BufferedReader text, String imageColumn) {
    this.file = file;
    try {
      text.mark(SEARCHED_CHARACTERS + 1);
      char[] start = new char[SEARCHED_CHARACTERS];
      this.header = header(new String(start, 0, IOUtils.read(text, start)), imageColumn);
      text.reset();
      this.parser = format(header.delimiter()).parse(notingTheEnd(text));
      this.records = parser.iterator();
    } catch (IOException e) {
      throw FileEntry.unreadable(file, e);
    }
  }

  private Reader notingTheEnd(Reader text) {
    return new FilterReader(text) {
      @Override
      public int read(char[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        lastCharacter = count > 0 ? buffer[offset + count - 1] : lastCharacter;
        return count;
      }
    };
  }

  private static CSVFormat format(char delimiter) {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(delimiter)
        .setIgnoreSurroundingSpaces(true)
        .get();
  }

  private Header header(String start, String imageColumn) throws IOException {
    List<Header> lines = new ArrayList<>();
    for (char delimiter : DELIMITERS) {
      CSVFormat lenient =
          format(delimiter).builder().setLenientEof(true).setTrailingData(true).get();
      try (CSVParser first = lenient.parse(new StringReader(start))) {
        first.stream()
            .limit(SEARCHED_LINES)
            .forEach(line -> lines.add(new Header(delimiter, line.getRecordNumber(), names(line))));
      }
    }
    Comparator<Header> width = Comparator.comparingInt(line -> line.names().size());
    String wanted = imageColumn.toLowerCase(Locale.ROOT);
    return lines.stream()
        .filter(line -> line.names().contains(wanted))
        .max(width)
        .orElseThrow(
            () ->
                TableSurvey.noSuchColumn(
                    file,
                    imageColumn,
                    Setting.IMAGE_COLUMN,
                    lines.stream()
                        .max(
                            Comparator.comparingLong(
                                line ->
                                    line.names().stream()
                                        .filter(name -> name.matches("[\\p{L}_][\\p{L}\\p{N}_ -]*"))
                                        .count()))
                        .map(line -> line.names().stream().map(Location.OnWeb::shown).toList())
                        .orElse(List.of())));
  }

  private static List<String> names(CSVRecord line) {
    return line.stream()
        .map(cell -> bare(cell).replaceAll("\\s+", " ").toLowerCase(Locale.ROOT))
        .toList();
  }

  /** Spreadsheets leave no-break spaces, and joined files byte order marks. */
  private static String bare(String cell) {
    return StringUtils.strip(cell.strip(), " \u00a0\uFEFF");
  }

  /** Returns the names of the columns that have one. */
  List<String> columns() {
    return header.names().stream().filter(name -> !name.isEmpty()).toList();
  }

  /**
   * Says whether cells are parted by semicolons, as they are where the comma is the decimal sign.
   */
  boolean hasSemicolons() {
    return header.delimiter() == ';';
  }

  /** Skips blank rows, and the header wherever it is repeated. An entry's number is its line. */
  @Override
  protected @Nullable FileEntry fetch() {
    try {
      while (records.hasNext()) {
        CSVRecord record = records.next();
        long line = nextLine;
        nextLine = parser.getCurrentLineNumber() + 1;
        Map<String, Object> values = values(record);
        if (record.getRecordNumber() > header.record() && !values.isEmpty() && !isHeader(record)) {
          cellsOfFirstRow = cellsOfFirstRow == 0 ? record.size() : cellsOfFirstRow;
          // Even an empty cell too many shows a shift, unless every row ends in a delimiter.
          if (record.size() > Math.max(header.names().size(), cellsOfFirstRow)) {
            values.put(MISFIT, Misfit.EXTRA_CELLS);
          } else if (record.size() < Math.min(header.names().size(), cellsOfFirstRow)) {
            // Some programs leave out the empty cells at the end of any row.
            boolean unended = "\r\n".indexOf(lastCharacter) < 0;
            if (!hasShortRows && unended && !records.hasNext()) {
              values.put(MISFIT, Misfit.CUT_SHORT);
            }
            hasShortRows = true;
          }
          return new FileEntry(file, line, values);
        }
      }
      return null;
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof org.apache.commons.csv.CSVException
          ? FileEntry.unreadable(
              file,
              "a quote is left open, or is not doubled inside a quoted cell, at or before line "
                  + parser.getCurrentLineNumber())
          : FileEntry.unreadable(file, requireNonNull(e.getCause()));
    }
  }

  private boolean isHeader(CSVRecord record) {
    return bare(record.get(0)).equalsIgnoreCase(header.names().get(0))
        && names(record).equals(header.names());
  }

  private Map<String, Object> values(CSVRecord record) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (int i = 0; i < record.size(); i++) {
      String cell = bare(record.get(i));
      if (!cell.isEmpty() && i >= header.names().size()) {
        values.put(MISFIT, Misfit.EXTRA_CELLS);
      } else if (!cell.isEmpty() && !header.names().get(i).isEmpty()) {
        values.put(header.names().get(i), cell.replace("\r\n", "\n"));
      }
    }
    return values;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(parser);
  }
}
