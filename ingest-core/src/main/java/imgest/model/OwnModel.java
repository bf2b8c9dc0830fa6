package imgest.model;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.media.Framing;
import imgest.model.arch.CheckpointException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The descriptor of a model that a user exported.
 *
 * @param steps from a picture to the image file's input
 */
record OwnModel(int dimension, Part image, Preprocessing steps, @Nullable Text text) {
  static final String FILE = "imgest-model.json";

  private static final int FORMAT = 1;
  private static final int MAX_SIZE = 32_768;

  /** The output is a name or a position, or empty for the only one. */
  record Part(String file, String output) {}

  record Text(
      Part part,
      String tokenizer,
      int length,
      int paddingId,
      boolean lowerCase,
      boolean mask,
      boolean int32) {}

  static OwnModel read(ModelFiles files) {
    Fields top = new Fields("", files.json(FILE), List.of("format", "dimension", "image", "text"));
    if (top.number("format", 1, FORMAT) > FORMAT) {
      throw new CheckpointException(FILE + " is of a later format than this imgest reads");
    }
    Fields image =
        top.section(
            "image", "file", "output", "size", "resize", "shortest_edge", "filter", "mean", "std");
    Text text = null;
    if (top.node().hasNonNull("text")) {
      Fields words =
          top.section(
              "text",
              "file",
              "output",
              "tokenizer",
              "length",
              "pad_id",
              "lower_case",
              "mask",
              "int32");
      text =
          new Text(
              part(words),
              words.node().path("tokenizer").asText("tokenizer.json"),
              words.number("length", 1, null),
              words.number("pad_id", 0, 0),
              words.flag("lower_case"),
              words.flag("mask"),
              words.flag("int32"));
    }
    return new OwnModel(top.number("dimension", 1, null), part(image), steps(image), text);
  }

  private static Part part(Fields fields) {
    String file = fields.node().path("file").asText();
    if (!file.matches("(?i).+\\.(onnx|pt|pth|torchscript)")) {
      throw fields.fault("file", "must name an .onnx file, or a TorchScript one (.pt)");
    }
    return new Part(file, fields.node().path("output").asText(""));
  }

  private static Preprocessing steps(Fields image) {
    JsonNode sides = image.node().path("size");
    Preprocessing.Size kept =
        sides.isArray() && sides.size() == 2
            ? new Preprocessing.Size(
                image.number("size", sides.get(0), 1), image.number("size", sides.get(1), 1))
            : new Preprocessing.Size(image.number("size", 1, null), image.number("size", 1, null));
    int longer = Math.max(kept.width(), kept.height());
    int shortestEdge =
        image.choice("resize", "stretch", "crop").equals("crop")
            ? image.number("shortest_edge", longer, longer)
            : 0;
    if (shortestEdge == 0 && image.node().has("shortest_edge")) {
      throw image.fault("shortest_edge", "needs \"resize\": \"crop\"");
    }
    List<Double> deviation = image.channels("std");
    if (deviation.contains(0d)) {
      throw image.fault("std", "must not hold 0");
    }
    return new Preprocessing(
        shortestEdge,
        kept,
        kept,
        Framing.Filter.valueOf(
            image.choice("filter", "bicubic", "bilinear", "lanczos").toUpperCase(Locale.ROOT)),
        1 / 255.0,
        image.channels("mean"),
        deviation);
  }

  /**
   * One object of the file. A key that is misspelt would silently give other vectors, so it is
   * refused.
   */
  private record Fields(String prefix, JsonNode node, List<String> keys) {
    Fields {
      for (Map.Entry<String, JsonNode> entry : node.properties()) {
        if (!keys.contains(entry.getKey())) {
          throw new CheckpointException(
              "%s has the unknown key %s%s; the keys there are %s"
                  .formatted(FILE, prefix, entry.getKey(), String.join(", ", keys)));
        }
      }
    }

    Fields section(String key, String... inner) {
      if (!node.path(key).isObject()) {
        throw fault(key, "must be an object");
      }
      return new Fields(key + ".", node.get(key), List.of(inner));
    }

    /** Without a default, it is required. */
    int number(String key, int least, @Nullable Integer otherwise) {
      return otherwise != null && !node.hasNonNull(key)
          ? otherwise
          : number(key, node.path(key), least);
    }

    int number(String key, JsonNode value, int least) {
      int most = key.equals("pad_id") ? Integer.MAX_VALUE : MAX_SIZE;
      int number = value.isNumber() || value.isTextual() ? value.asInt(-1) : -1;
      if (number < least || number > most || number != value.asDouble()) {
        throw fault(key, "must be a whole number from %s to %s".formatted(least, most));
      }
      return number;
    }

    boolean flag(String key) {
      return choice(key, "false", "true").equals("true");
    }

    /** The first is the default. */
    String choice(String key, String... choices) {
      String value = node.path(key).asText(choices[0]).strip().toLowerCase(Locale.ROOT);
      if (!List.of(choices).contains(value)) {
        throw fault(key, "must be one of " + String.join(", ", choices));
      }
      return value;
    }

    List<Double> channels(String key) {
      JsonNode value = node.path(key);
      List<Double> three =
          IntStream.range(0, 3)
              .mapToObj(i -> value.isArray() && value.size() == 3 ? value.get(i) : value)
              .map(one -> one.asDouble(Double.NaN))
              .toList();
      if (!three.stream().allMatch(one -> Math.abs(one) <= 1)) {
        throw fault(
            key,
            "must be a number or a list of three, for samples from 0 to 1 (divide by 255 if need"
                + " be)");
      }
      return three;
    }

    CheckpointException fault(String key, String rule) {
      return new CheckpointException("in %s, %s%s %s".formatted(FILE, prefix, key, rule));
    }
  }
}
