package imgest.cli.dataset;

import imgest.cli.console.Console;
import imgest.source.FileNames;
import picocli.CommandLine.Option;

/** The options that print bare paths, for another program to read. */
final class PathOutput {
  @Option(
      names = "--paths-only",
      description = "Print only the paths, exactly as they are, one a line.")
  private boolean lines;

  @Option(
      names = {"-0", "--null"},
      description = "The same, each ended by NUL, for xargs -0.")
  private boolean nulls;

  boolean isWanted() {
    return lines || nulls;
  }

  /** Returns false if neither was asked for. */
  boolean print(String path, Console console) {
    if (isWanted()) {
      console.raw(FileNames.bytes(path), nulls ? '\0' : '\n');
    }
    return isWanted();
  }
}
