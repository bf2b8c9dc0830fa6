package imgest.model;

import static imgest.io.Jackson.JSON;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A named model, as a file in {@code models/} describes it.
 *
 * @param passedGate the precisions in which its real weights have passed the agreement gate
 */
record Descriptor(
    String name,
    String repository,
    String revision,
    Map<String, String> sha256,
    int dimension,
    boolean readsText,
    String licence,
    List<String> passedGate,
    String summary) {

  private static final List<Descriptor> ALL =
      Stream.of(resource("index", String[].class))
          .map(name -> resource(name, Descriptor.class))
          .toList();

  /** Returns the named models, the default first. */
  static List<Descriptor> all() {
    return ALL;
  }

  private static <T> T resource(String name, Class<T> type) {
    try (InputStream in =
        Descriptor.class.getResourceAsStream("/imgest/models/" + name + ".json")) {
      return JSON.readValue(in, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
