package imgest.model;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.io.Sha256;
import imgest.media.Framing;
import imgest.media.Framing.Filter;
import imgest.media.Framing.Span;
import imgest.media.Pixels;
import imgest.model.arch.CheckpointException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A checkpoint's {@code preprocessor_config.json}: resize, crop, rescale, normalise.
 *
 * @param shortestEdge what the short side is scaled to, or 0 to stretch to {@code resized}
 * @param kept the centre crop, and so the size of the model's input
 */
record Preprocessing(
    int shortestEdge,
    Size resized,
    Size kept,
    Filter filter,
    double rescale,
    List<Double> mean,
    List<Double> deviation) {

  /** Changes only when ordinary photos would get vectors that fail the agreement gate. */
  private static final int VERSION = 1;

  record Size(int width, int height) {
    static Size read(JsonNode node, int otherwise) {
      int square = node.asInt(otherwise);
      return new Size(node.path("width").asInt(square), node.path("height").asInt(square));
    }
  }

  /** What transformers' processor classes assume for a setting that the file leaves out. */
  private record Defaults(boolean crops, int resample, List<Double> mean, List<Double> deviation) {
    static Defaults of(JsonNode config, String modelType) {
      String processor =
          config
              .path("image_processor_type")
              .asText(config.path("feature_extractor_type").asText(modelType))
              .toLowerCase(Locale.ROOT);
      if (Stream.of("clip", "bit", "dinov2").anyMatch(processor::startsWith)) {
        return new Defaults(
            true,
            3,
            List.of(0.48145466, 0.4578275, 0.40821073),
            List.of(0.26862954, 0.26130258, 0.27577711));
      }
      List<Double> halves = List.of(0.5, 0.5, 0.5);
      return new Defaults(false, processor.startsWith("siglip") ? 3 : 2, halves, halves);
    }
  }

  static Preprocessing read(JsonNode config, String modelType) {
    Defaults defaults = Defaults.of(config, modelType);
    JsonNode size = config.path("size");
    // A bare number is the short side to a processor that crops, and a square to the others.
    int shortestEdge =
        size.isObject()
            ? size.path("shortest_edge").asInt()
            : defaults.crops() ? size.asInt(224) : 0;
    Size resized = Size.read(size, shortestEdge > 0 ? shortestEdge : 224);
    boolean crops = config.path("do_center_crop").asBoolean(defaults.crops());
    Size kept = crops ? Size.read(config.path("crop_size"), 224) : resized;
    if (!config.path("do_resize").asBoolean(true)
        || (shortestEdge > 0 && !crops)
        || kept.width() > resized.width()
        || kept.height() > resized.height()) {
      throw new CheckpointException("its preprocessor_config.json does not resize to a fixed size");
    }
    boolean normalises = config.path("do_normalize").asBoolean(true);
    return new Preprocessing(
        shortestEdge,
        resized,
        kept,
        filter(config.path("resample").asInt(defaults.resample())),
        config.path("do_rescale").asBoolean(true)
            ? config.path("rescale_factor").asDouble(1 / 255.0)
            : 1,
        normalises ? channels(config.path("image_mean"), defaults.mean()) : List.of(0d, 0d, 0d),
        normalises
            ? channels(config.path("image_std"), defaults.deviation())
            : List.of(1d, 1d, 1d));
  }

  private static Filter filter(int pillowCode) {
    return switch (pillowCode) {
      case 1 -> Filter.LANCZOS;
      case 2 -> Filter.BILINEAR;
      case 3 -> Filter.BICUBIC;
      default ->
          throw new CheckpointException("its resample filter " + pillowCode + " is not supported");
    };
  }

  private static List<Double> channels(JsonNode node, List<Double> defaults) {
    return IntStream.range(0, 3)
        .mapToObj(i -> (node.isArray() ? node.path(i) : node).asDouble(defaults.get(i)))
        .toList();
  }

  /** Returns the version, and a digest of the settings. Stores record it: keep the recipe. */
  String identity() {
    String settings =
        Stream.of(
                shortestEdge,
                resized.width,
                resized.height,
                kept.width,
                kept.height,
                filter,
                (float) rescale,
                mean,
                deviation)
            .map(String::valueOf)
            .collect(Collectors.joining(" "));
    return VERSION + "-" + Sha256.hex(settings).substring(0, 8);
  }

  Framing framing(int width, int height) {
    long scaledWidth = resized.width();
    long scaledHeight = resized.height();
    if (shortestEdge > 0) {
      // transformers floors the long side and the crop's offset; torchvision would round.
      int shortSide = Math.min(width, height);
      scaledWidth = (long) shortestEdge * width / shortSide;
      scaledHeight = (long) shortestEdge * height / shortSide;
    }
    return new Framing(
        new Span(scaledWidth, (scaledWidth - kept.width()) / 2, kept.width()),
        new Span(scaledHeight, (scaledHeight - kept.height()) / 2, kept.height()),
        filter);
  }

  /** Returns [3, height, width]. */
  float[] normalise(Pixels pixels) {
    byte[] rgb = pixels.rgb();
    int area = rgb.length / 3;
    float[] planes = new float[rgb.length];
    for (int channel = 0; channel < 3; channel++) {
      float gain = (float) (rescale / deviation.get(channel));
      float bias = (float) (-mean.get(channel) / deviation.get(channel));
      for (int i = 0; i < area; i++) {
        planes[channel * area + i] = (rgb[3 * i + channel] & 0xff) * gain + bias;
      }
    }
    return planes;
  }
}
