package imgest.plan;

/** Writes a path into a command that the user may paste. */
public final class ShellWord {
  private ShellWord() {}

  public static String of(String path) {
    return path.matches("[\\p{L}\\p{N}_./:+-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
  }
}
