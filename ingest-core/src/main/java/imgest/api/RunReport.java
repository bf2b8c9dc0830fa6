package imgest.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run did.
 *
 * @param stageSeconds the time that each stage worked, summed over its threads
 * @param failures the first {@link #MAX_FAILURES} files that newly failed
 * @param problems why the run as a whole failed, each with its remedy; empty if it did not
 * @param warnings what is probably not as the user wants, such as a folder without images
 * @param export where its rows were exported, if they were
 */
public record RunReport(
    String runId,
    Map<Count, Long> counts,
    Map<Skipped, Long> skipped,
    double seconds,
    Map<Stage, Double> stageSeconds,
    List<Failure> failures,
    List<String> problems,
    List<String> warnings,
    @Nullable Location export) {

  public static final int MAX_FAILURES = 1000;

  public long count(Count count) {
    return counts.getOrDefault(count, 0L);
  }

  /** Returns whether the run as a whole did its job. Single files may still have failed. */
  public boolean succeeded() {
    return problems.isEmpty();
  }

  /** Returns the report's fields under their JSON names, in order. */
  @Internal
  public Map<String, Object> summary() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("run_id", runId);
    for (Count count : Count.values()) {
      fields.put(count.name().toLowerCase(Locale.ROOT), count(count));
    }
    Map<String, Long> kinds = new LinkedHashMap<>();
    for (Skipped kind : Skipped.values()) {
      kinds.put(kind.name().toLowerCase(Locale.ROOT), skipped.getOrDefault(kind, 0L));
    }
    fields.put("skipped_by_kind", kinds);
    fields.put("seconds", seconds);
    Map<String, Double> stages = new LinkedHashMap<>();
    stageSeconds.forEach((stage, time) -> stages.put(stage.name().toLowerCase(Locale.ROOT), time));
    fields.put("stage_seconds", stages);
    fields.put("problems", problems);
    fields.put("warnings", warnings);
    if (export != null) {
      fields.put("export", export.toString());
    }
    return fields;
  }

  /** A file that could not be embedded. */
  public record Failure(String path, String reason) {}

  /** What a run counts. */
  public enum Count {
    /** Image files found. */
    SCANNED,
    /** Files that the model embedded and the store confirmed. */
    EMBEDDED,
    /** Files whose row took a vector that was already stored. */
    REUSED,
    /** Files whose row was left alone. */
    UNCHANGED,
    /** Files that are not images, or that a filter or the shard leaves out. */
    SKIPPED,
    /** Files that failed for the first time. */
    FAILED,
    /** Files that failed before and have not changed. */
    KNOWN_FAILED,
    /** Rows under the roots that have no file, and were not deleted. */
    MISSING,
    /** Rows removed. */
    DELETED,
    /** In a dry run, files that a real one would embed. */
    PLANNED,
    /** Rows written. A picture has one, and other items may have more. */
    ROWS,
    /** Rows of a table whose picture is unchanged, and whose other columns were written anew. */
    UPDATED,
    /** Pages written that have no text, such as scans. A search by words cannot find them. */
    PAGES_WITHOUT_TEXT,
    /** Pictures that were embedded although they show one even colour. */
    FLAT
  }

  /** Why a file was skipped. */
  public enum Skipped {
    VIDEO,
    /** Metadata that goes with a picture, such as XMP. */
    SIDECAR,
    /** A camera's raw format, PSD or JPEG 2000. */
    RAW,
    /** A hidden or system file. What is in such a folder is not counted. */
    HIDDEN,
    /** An image that a filter or the shard leaves out. */
    FILTERED,
    OTHER,
    /** A tar or zip file. */
    ARCHIVE,
    /** A PDF. */
    DOCUMENT,
    /** A Word, PowerPoint or OpenDocument file, which needs LibreOffice. */
    OFFICE
  }

  /** Where a run's time goes. */
  public enum Stage {
    /** Listing the store and the folders. */
    SCAN,
    /** Fetching, loading and checking the model. */
    MODEL,
    /** Reading, hashing, and looking for a stored vector. */
    READ,
    /** Decoding and resizing. */
    DECODE,
    EMBED,
    STORE,
    EXPORT
  }
}
