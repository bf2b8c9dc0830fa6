package imgest.export;

import imgest.api.Location;
import imgest.row.Schema;
import java.io.IOException;

/** What differs between exporting to a file, to a folder and to a bucket. */
sealed interface ExportDestination permits FileDestination, FolderDestination, BucketDestination {
  Location location();

  /** Returns where one run's rows go: a folder's subfolder, or the same file. */
  ExportDestination forRun(String runId);

  String reportName();

  /** Fails on whatever can be known to fail before any work is done. */
  void checkUsable();

  Staging stage() throws IOException;

  RowWriter writer(Staging staging, Schema columns, int dimension) throws IOException;

  /** Moves the staged files into place. A run can be long, so this checks the place again. */
  void publish(Staging staging) throws IOException;
}
