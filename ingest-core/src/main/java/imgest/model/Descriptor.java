package imgest.model;

import static imgest.io.Jackson.JSON;

import imgest.io.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A named model, as a file in {@code models/} describes it. */
record Descriptor(
    String name,
    String repository,
    String revision,
    Map<String, String> sha256,
    int dimension,
    boolean readsText,
    String licence,
    Gate passedGate,
    @Nullable Map<String, Double> strongFrom,
    String summary) {

  private static final List<Descriptor> ALL =
      Stream.of(resource("index", String[].class))
          .map(name -> resource(name, Descriptor.class))
          .toList();

  /** The precisions in which each tower's real weights have passed the agreement gate. */
  record Gate(List<String> images, List<String> texts) {}

  /** Returns the named model that has these weights, if there is one. */
  static Optional<Descriptor> withWeights(String digest) {
    return ALL.stream()
        .filter(model -> digest.equals(Sha256.PREFIX + model.sha256().get(Safetensors.SINGLE_FILE)))
        .findFirst();
  }

  /** Returns the gate of the named model that has these weights, or an empty one. */
  static Gate gateOf(String weightsDigest) {
    return withWeights(weightsDigest)
        .map(Descriptor::passedGate)
        .orElse(new Gate(List.of(), List.of()));
  }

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
