package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.source.table.DuckDbEntries;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes the tables and archives that tests ingest. */
final class Containers {
  private Containers() {}

  /** Has DuckDB write the result of a query as Parquet. */
  static Path parquet(Path file, String query, String options) throws Exception {
    Files.createDirectories(file.getParent());
    try (Connection duck = DuckDbEntries.connect();
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(query, file, options));
    }
    return file;
  }

  /** Takes each member's name, and then its text, bytes or file. */
  static Path tar(Path file, Object... members) throws IOException {
    Files.createDirectories(file.getParent());
    OutputStream plain = Files.newOutputStream(file);
    try (TarArchiveOutputStream out =
        new TarArchiveOutputStream(
            file.toString().endsWith("gz") ? new GZIPOutputStream(plain) : plain, "UTF-8")) {
      out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (int i = 0; i < members.length; i += 2) {
        TarArchiveEntry entry = new TarArchiveEntry((String) members[i], true);
        entry.setSize(bytes(members[i + 1]).length);
        out.putArchiveEntry(entry);
        out.write(bytes(members[i + 1]));
        out.closeArchiveEntry();
      }
    }
    return file;
  }

  static Path zip(Path file, Charset names, Object... members) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file), names)) {
      for (int i = 0; i < members.length; i += 2) {
        out.putNextEntry(new ZipEntry((String) members[i]));
        out.write(bytes(members[i + 1]));
      }
    }
    return file;
  }

  private static byte[] bytes(Object content) throws IOException {
    if (content instanceof Path file) {
      return Files.readAllBytes(file);
    }
    return content instanceof byte[] bytes ? bytes : content.toString().getBytes(UTF_8);
  }
}
