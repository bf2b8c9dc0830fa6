package imgest.media.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Setting;
import imgest.io.UserFolders;
import imgest.media.Decoding;
import imgest.media.Pages;
import imgest.media.Part;
import imgest.media.picture.Jpeg2000Reader;
import imgest.row.Column;
import imgest.row.Keys;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.imageio.spi.IIORegistry;
import org.apache.commons.io.IOUtils;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.jbig2.JBIG2ImageReaderSpi;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.jspecify.annotations.Nullable;

/**
 * An open PDF. PDFBox has no deadline, so each step runs on a thread of the file's own, which is
 * interrupted and left behind when a step takes too long.
 */
final class PdfFile {
  private static final String FONT_CACHE = "pdfbox.fontcache";

  static {
    // Without these two, PDFBox leaves such scans white. Its own search misses them on Spark.
    IIORegistry.getDefaultInstance().registerServiceProvider(new JBIG2ImageReaderSpi());
    IIORegistry.getDefaultInstance().registerServiceProvider(new Jpeg2000Reader.Provider());
    // Its list of the system's fonts would otherwise go into the home folder.
    File cache = new UserFolders(System.getenv()).cache().toFile();
    if (System.getProperty(FONT_CACHE) == null && (cache.mkdirs() || cache.isDirectory())) {
      System.setProperty(FONT_CACHE, cache.getPath());
    }
  }

  private final Duration patience;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread own = new Thread(work, "imgest-pdf");
            own.setDaemon(true);
            return own;
          });
  private @Nullable PDDocument document;

  private PdfFile(Duration patience) {
    this.patience = patience;
  }

  /** Opens a PDF whose rows are to name this format. An error gives the bare reason. */
  static Pages pages(byte[] bytes, String format, Decoding decoding) {
    requireWhole(bytes);
    PdfFile file = new PdfFile(decoding.get(Setting.DOCUMENT_TIMEOUT));
    try {
      PDDocument open = file.inTime("opening it", () -> file.load(bytes));
      PagePainter painter = new PagePainter(open, decoding);
      return Pages.of(
          file.inTime("opening it", open::getNumberOfPages),
          decoding,
          number ->
              file.inTime(
                  "drawing it",
                  () -> {
                    Part page = painter.paint(number - 1, format).asPart(Keys.pageId(number));
                    String text = PageText.of(open, number - 1);
                    return text.isEmpty()
                        ? page
                        : new Part(
                            page.id(), page.picture(), page.columns().with(Column.PAGE_TEXT, text));
                  }),
          file::close);
    } catch (ImgestException e) {
      file.close();
      throw e;
    }
  }

  private PDDocument load(byte[] bytes) throws IOException {
    document = Loader.loadPDF(bytes);
    return document;
  }

  /** PDFBox would make what it can of a file that is cut short, and lose pages without a word. */
  private static void requireWhole(byte[] bytes) {
    if (!new String(bytes, 0, Math.min(bytes.length, 1024), ISO_8859_1).contains("%PDF-")) {
      throw new ImgestException(
          ErrorCode.BAD_IMAGE,
          bytes.length == 0 ? "the file is empty" : "its content is not a PDF");
    }
    int written = bytes.length;
    while (bytes[written - 1] == 0) {
      written--;
    }
    int length = Math.min(written, 1 << 20);
    String end = new String(bytes, written - length, length, ISO_8859_1);
    if (end.lastIndexOf("startxref") <= end.lastIndexOf(" obj")) {
      throw new ImgestException(ErrorCode.BAD_IMAGE, "damaged PDF: the file is cut short");
    }
  }

  private <T> T inTime(String action, Callable<T> step) {
    Future<T> result = thread.submit(step);
    try {
      return result.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw tooSlow(action, patience);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "the run was stopped", e);
    } catch (ExecutionException e) {
      throw explained(requireNonNullElse(e.getCause(), e));
    } finally {
      result.cancel(true);
    }
  }

  /** Ends a step that nobody waits for any more. Each instruction of a page calls it. */
  static void requireWanted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new ImgestException(ErrorCode.INTERRUPTED, "the page was given up");
    }
  }

  static ImgestException tooSlow(String action, Duration patience) {
    return new ImgestException(
        ErrorCode.IMAGE_TOO_LARGE,
        "%s took over %s s (see --document-timeout)".formatted(action, patience.toSeconds()));
  }

  private static ImgestException explained(Throwable error) {
    if (error instanceof ImgestException own) {
      return own;
    }
    if (error instanceof OutOfMemoryError) {
      return new ImgestException(
          ErrorCode.IMAGE_TOO_LARGE, "it does not fit in memory (see JAVA_OPTS=-Xmx)", error);
    }
    String reason =
        "damaged PDF: "
            + (error instanceof IOException
                ? ImgestException.reason(error)
                : "its structure is invalid");
    if (error instanceof InvalidPasswordException) {
      reason = "it needs a password (save a copy without one)";
    } else if (error instanceof NoClassDefFoundError
        && String.valueOf(error.getMessage()).contains("bouncycastle")) {
      reason = "it is encrypted for a certificate (save a copy without that)";
    } else if (error instanceof LinkageError) {
      return new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "this Java cannot draw pages: " + ImgestException.reason(error),
          error);
    }
    return new ImgestException(ErrorCode.BAD_IMAGE, reason, error);
  }

  private void close() {
    if (!thread.isShutdown()) {
      thread.execute(() -> IOUtils.closeQuietly(document));
      thread.shutdown();
    }
  }
}
