package imgest.cli.console;

/** Shows how far a download or a run has come, with its rate and the time left. */
public interface ProgressDisplay {
  /** What is being counted, and how many of the count make one unit. */
  record Task(String name, String unit, long unitSize) {
    public static final Task EMBEDDING = new Task("Embedding", "images", 1);

    public static final Task COMPARING = new Task("Comparing", "rows", 1);

    static Task download(String file) {
      return new Task("Downloading " + file, "MB", 1_000_000);
    }
  }

  void show(Task task, long done, long total);

  /** Clears the way for a line of text. */
  default void makeRoom() {}

  default void end() {}
}
