package imgest.bridge;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the SQL functions compute. Thread-safe. A file that cannot be read gives null. */
public interface ImageFunctions {
  String EMBEDDED = "embedded";
  String FAILED = "failed";

  /**
   * The listener hears {@link #EMBEDDED} or {@link #FAILED} once a file, however often a plan asks.
   */
  float @Nullable [] embedImage(String path, Consumer<String> outcomes);

  /** Returns the row's key, and then its metadata columns. */
  Object @Nullable [] describe(String path, Consumer<String> outcomes);

  float[] embedText(String text);
}
