package imgest.model;

import ai.djl.engine.EngineException;
import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import imgest.api.ImgestException;
import imgest.model.arch.CheckpointException;
import imgest.model.engine.Djl;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Text to token ids, with the steps that transformers adds around {@code tokenizer.json}. */
final class Tokenizer implements AutoCloseable {
  static final List<String> FILES = List.of("tokenizer.json", "tokenizer_config.json");
  private static final Pattern PUNCTUATION = Pattern.compile("\\p{Punct}");

  private final HuggingFaceTokenizer tokenizer;
  private final Style style;
  private final int contextLength;

  private enum Style {
    CLIP,
    SIGLIP,
    SIGLIP_2
  }

  Tokenizer(ModelFiles files, String modelType, int contextLength) {
    this.contextLength = contextLength;
    this.style = style(files, modelType);
    this.tokenizer = openTruncating(files, "tokenizer.json", contextLength);
  }

  /** Opens a tokenizer that cuts a text to this many tokens itself, so the end token survives. */
  static HuggingFaceTokenizer openTruncating(ModelFiles files, String name, int tokens) {
    String length = String.valueOf(tokens);
    return open(
        files,
        name,
        Map.of(
            "truncation",
            "true",
            "padding",
            "false",
            "maxLength",
            length,
            "modelMaxLength",
            length));
  }

  static HuggingFaceTokenizer open(ModelFiles files, String name, Map<String, String> options) {
    Djl.configure();
    try (InputStream in = Files.newInputStream(files.get(name))) {
      return HuggingFaceTokenizer.newInstance(in, options);
    } catch (IOException e) {
      throw ModelFiles.unreadable(name, e);
    } catch (EngineException | LinkageError e) {
      throw Djl.cannotLoad("the tokenizer", e);
    } catch (ImgestException | CheckpointException e) {
      throw e;
    } catch (RuntimeException e) {
      // The native parser throws nothing more specific.
      throw new CheckpointException(
          "its " + name + " is damaged (" + ImgestException.reason(e) + ")");
    }
  }

  private static Style style(ModelFiles files, String modelType) {
    if (modelType.equals("clip")) {
      return Style.CLIP;
    }
    String name = files.json("tokenizer_config.json").path("tokenizer_class").asText();
    return name.startsWith("SiglipTokenizer") ? Style.SIGLIP : Style.SIGLIP_2;
  }

  /** Returns ids whose last position is the one that the model pools. */
  int[] encode(String text) {
    String lowerCase = text.toLowerCase(Locale.ROOT);
    return switch (style) {
      case CLIP -> upToFirstEnd(ids(text));
      case SIGLIP -> padded(ids(PUNCTUATION.matcher(lowerCase).replaceAll("")), 1);
      case SIGLIP_2 -> padded(ids(lowerCase), 0);
    };
  }

  private int[] ids(String text) {
    return Arrays.stream(tokenizer.encode(text).getIds()).mapToInt(Math::toIntExact).toArray();
  }

  /** CLIP is causal and pools at the first end token, so nothing after that matters. */
  private static int[] upToFirstEnd(int[] ids) {
    int first = 0;
    while (ids[first] != ids[ids.length - 1]) {
      first++;
    }
    return Arrays.copyOf(ids, first + 1);
  }

  /** SigLIP attends to its padding, and was trained with the context always full. */
  private int[] padded(int[] ids, int paddingId) {
    int[] full = Arrays.copyOf(ids, contextLength);
    Arrays.fill(full, ids.length, contextLength, paddingId);
    return full;
  }

  @Override
  public void close() {
    tokenizer.close();
  }
}
