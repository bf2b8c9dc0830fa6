package imgest.api.settings;

import imgest.api.ImgestException;
import java.util.function.Supplier;

/** How one shell writes a setting in a message. */
public interface Wording {
  /** The flags of the command line, which a message has until a shell words it otherwise. */
  Wording FLAGS = setting -> "--" + setting.name();

  /** The methods of the builder and of the option classes. */
  Wording JAVA = setting -> setting.method() + "()";

  String name(Setting<?> setting);

  /** Returns the start of a sentence that tells the user to leave the setting open. */
  default String leaveOut(Setting<?> setting) {
    return "Leave " + name(setting) + " out";
  }

  /** Does the work of a public Java method, whose failure should name methods. */
  static <T> T forJava(Supplier<T> work) {
    return JAVA.during(work);
  }

  /** Does some work, and words its failure in this way. */
  default <T> T during(Supplier<T> work) {
    try {
      return work.get();
    } catch (ImgestException e) {
      throw e.wordedAs(this);
    }
  }
}
