package imgest.model;

import imgest.api.ModelApi;
import imgest.api.VectorSpace;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a model is asked, apart from where it runs. Empty and 0 are choices that the user left open.
 *
 * @param queryInstruction stands in for the instruction with texts, and is no part of the space
 * @param requests how many an endpoint gets at once
 */
public record ModelSettings(
    String instruction, String queryInstruction, int maxImageTokens, ModelApi api, int requests) {
  private static final String DEFAULT_INSTRUCTION = "Represent the user's input.";
  private static final int DEFAULT_IMAGE_TOKENS = 1800;
  private static final Pattern RECORDED_TOKENS = Pattern.compile("-tokens(\\d{1,9})");
  private static final Pattern ENDS_IN_PUNCTUATION = Pattern.compile("(?s).*\\p{P}");

  public static final ModelSettings DEFAULTS = of(Settings.NONE).completedFrom(null);

  public static ModelSettings of(Settings settings) {
    return new ModelSettings(
        settings.get(Setting.INSTRUCTION),
        settings.get(Setting.QUERY_INSTRUCTION),
        settings.get(Setting.MAX_IMAGE_TOKENS),
        settings.get(Setting.MODEL_API),
        settings.get(Setting.REQUESTS));
  }

  /** Takes each open choice from the store's record, or else from Qwen3-VL-Embedding's own code. */
  public ModelSettings completedFrom(@Nullable VectorSpace recorded) {
    String stored =
        recorded == null || recorded.instruction().isEmpty()
            ? DEFAULT_INSTRUCTION
            : recorded.instruction();
    String chosen = instruction.isBlank() ? stored : sentence(instruction);
    Matcher tokens = RECORDED_TOKENS.matcher(recorded == null ? "" : recorded.preprocessing());
    int cap = tokens.find() ? Integer.parseInt(tokens.group(1)) : DEFAULT_IMAGE_TOKENS;
    return new ModelSettings(
        chosen,
        queryInstruction.isBlank() ? chosen : sentence(queryInstruction),
        maxImageTokens > 0 ? maxImageTokens : cap,
        api,
        requests);
  }

  /** Returns the end of a preprocessing identity, from which the cap can be read back. */
  String tokensTag() {
    return "-tokens" + maxImageTokens;
  }

  private static String sentence(String text) {
    String bare = text.strip();
    return ENDS_IN_PUNCTUATION.matcher(bare).matches() ? bare : bare + ".";
  }
}
