package imgest.api.settings;

import imgest.api.ImgestException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** An error's text, with the places where it mentions a setting. */
public record Message(String text, List<Mention> mentions) implements Serializable {
  /**
   * The characters of a text that stand for a setting.
   *
   * @param leaveOut whether they tell the user to leave it out, or only name it
   */
  public record Mention(int start, int end, String setting, boolean leaveOut)
      implements Serializable {}

  /**
   * Puts an argument in the place of each {@code %s}. A setting becomes a mention, and a message or
   * an {@link ImgestException} keeps its own. Anything else is plain text.
   */
  public static Message of(String template, Object... arguments) {
    String[] between = template.split("%s", -1);
    if (between.length != arguments.length + 1) {
      throw new IllegalArgumentException("The arguments do not fit: " + template);
    }
    Message all = part(between[0]);
    for (int i = 0; i < arguments.length; i++) {
      all = all.plus(part(arguments[i])).plus(part(between[i + 1]));
    }
    return all;
  }

  /** Returns "Leave --dim out", as the start of a sentence. */
  public static Message leaveOut(Setting<?> setting) {
    return mention(setting, true, Wording.FLAGS);
  }

  public Message wordedAs(Wording wording) {
    Message all = part("");
    int done = 0;
    for (Mention each : mentions) {
      all =
          all.plus(part(text.substring(done, each.start)))
              .plus(mention(Setting.named(each.setting), each.leaveOut, wording));
      done = each.end;
    }
    return all.plus(part(text.substring(done)));
  }

  private static Message part(Object argument) {
    if (argument instanceof Setting<?> setting) {
      return mention(setting, false, Wording.FLAGS);
    }
    if (argument instanceof ImgestException error) {
      return error.message();
    }
    return argument instanceof Message message
        ? message
        : new Message(String.valueOf(argument), List.of());
  }

  private static Message mention(Setting<?> setting, boolean leaveOut, Wording wording) {
    String words = leaveOut ? wording.leaveOut(setting) : wording.name(setting);
    return new Message(words, List.of(new Mention(0, words.length(), setting.name(), leaveOut)));
  }

  private Message plus(Message next) {
    List<Mention> all = new ArrayList<>(mentions);
    int shift = text.length();
    next.mentions.forEach(
        each ->
            all.add(
                new Mention(each.start + shift, each.end + shift, each.setting, each.leaveOut)));
    return new Message(text + next.text, List.copyOf(all));
  }

  @Override
  public String toString() {
    return text;
  }
}
