package imgest.io;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Gets a failure through a platform, which passes on its text but cannot load its class. */
public final class CarriedFailure {
  /** Its groups are the code, the mentions of settings, and the text. */
  private static final Pattern MARKED = Pattern.compile("(?s)imgest\\[(\\w+)([^:]*): (.*?)]imgest");

  /**
   * Its groups are the setting, a "!" if it is to be left out, and the start and end in the text.
   */
  private static final Pattern MENTION = Pattern.compile("([\\w-]+)(!?)@(\\d{1,9})-(\\d{1,9})");

  private CarriedFailure() {}

  public static <T> T during(Supplier<T> work) {
    try {
      return work.get();
    } catch (ImgestException e) {
      String mentions =
          e.message().mentions().stream()
              .map(
                  each ->
                      " "
                          + each.setting()
                          + (each.leaveOut() ? "!@" : "@")
                          + each.start()
                          + "-"
                          + each.end())
              .collect(Collectors.joining());
      throw new IllegalStateException(
          "imgest[" + e.code() + mentions + ": " + e.getMessage() + "]imgest");
    }
  }

  /** Returns the failure that a task met, if the platform's message carries one. */
  public static Optional<ImgestException> in(String message) {
    return MARKED.matcher(message).results().findFirst().map(CarriedFailure::read);
  }

  private static ImgestException read(MatchResult found) {
    String text = found.group(3);
    List<Message.Mention> mentions =
        MENTION
            .matcher(found.group(2))
            .results()
            .map(
                each ->
                    new Message.Mention(
                        Integer.parseInt(each.group(3)),
                        Integer.parseInt(each.group(4)),
                        each.group(1),
                        !each.group(2).isEmpty()))
            .filter(each -> each.end() <= text.length())
            .toList();
    return new ImgestException(
        ErrorCode.valueOf(found.group(1)),
        Message.of("In a task: %s", new Message(text, mentions)));
  }
}
