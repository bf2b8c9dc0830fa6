package imgest.api;

/** Hears what imgest is doing. Calls come from several threads, and should return quickly. */
public interface Listener {
  /** Ignores everything. */
  Listener SILENT = new Listener() {};

  /** One line worth knowing, such as the device in use. */
  default void notice(String message) {}

  /** One line about something that works, but probably not as the user wants. */
  default void warning(String message) {}

  /** Bytes of a model file have arrived. In the last call for a file, done equals total. */
  default void downloading(String file, long done, long total) {}

  /**
   * A run has dealt with more files.
   *
   * @param done files embedded or failed so far
   * @param total files found to need embedding; it grows until the scan ends
   */
  default void progress(long done, long total) {}

  /** A file could not be embedded. A row that it had stays, and the run goes on. */
  default void failed(String path, String reason) {}

  /** A dry run found a file that a real run would embed, or a row that it would delete or move. */
  default void planned(String path, String reason) {}

  /** A dry run found a file that a run does not take. */
  default void skipped(String path, RunReport.Skipped kind) {}
}
