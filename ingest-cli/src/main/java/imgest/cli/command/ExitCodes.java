package imgest.cli.command;

/** The exit codes, which scripts rely on. */
public final class ExitCodes {
  public static final int DONE = 0;
  public static final int FAILED = 1;
  public static final int WRONG_USAGE = 2;
  public static final int FILES_FAILED = 3;

  private ExitCodes() {}
}
