package imgest.io;

import imgest.api.Internal;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Optional;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads text that a user has saved or piped in. It is UTF-8, unless a byte order mark says UTF-16,
 * as in the files of Windows PowerShell. The mark is dropped, and nothing is guessed.
 */
@Internal
public final class TextInput {
  private TextInput() {}

  /** Returns the whole text, or nothing if the bytes are not text. */
  public static Optional<String> decode(byte[] bytes) {
    StringWriter text = new StringWriter();
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      reader.transferTo(text);
      return Optional.of(text.toString());
    } catch (IOException notText) {
      return Optional.empty();
    }
  }

  /**
   * Reads a stream in an encoding, unless a byte order mark names another. Bad bytes fail a read.
   */
  public static BufferedReader reader(InputStream in, Charset encoding) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : encoding;
    return new BufferedReader(new InputStreamReader(marked, charset.newDecoder()));
  }

  /** Returns the first line that is not blank, or else an empty one. The stream stays open. */
  public static String firstLine(InputStream in) throws IOException {
    BufferedReader lines = new BufferedReader(new UnicodeReader(in));
    try {
      String line = lines.readLine();
      while (line != null && line.isBlank()) {
        line = lines.readLine();
      }
      return line == null ? "" : line;
    } catch (CharacterCodingException e) {
      throw new IOException("it is not UTF-8 text", e);
    }
  }
}
