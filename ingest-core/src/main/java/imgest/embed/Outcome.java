package imgest.embed;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.row.Item;
import imgest.row.Row;
import org.jspecify.annotations.Nullable;

/** What became of a file on its way to the store. */
public sealed interface Outcome {
  /**
   * Its vector may still need padding.
   *
   * @param reusedFrom the path whose vector it took, or null if the model made it
   */
  record Embedded(Item file, Row row, @Nullable String reusedFrom) implements Outcome {
    static Embedded reusing(Item file, String hash, Row source) {
      return new Embedded(
          file,
          new Row(file.path(), source.vector(), file.describe(source.metadata(), hash)),
          source.path());
    }
  }

  /** The code says whether it would only fail again. */
  record Failed(Item file, String reason, ErrorCode code) implements Outcome {
    static Failed of(Item file, ImgestException error) throws InterruptedException {
      // A read that the end of the run cut short says nothing about the file.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      return new Failed(file, error.getMessage(), error.code());
    }
  }
}
