package imgest.io;

import imgest.api.ImgestException;
import java.util.Locale;

/** The libraries that a program which depends on {@code ingest-slim} adds only if it needs them. */
public enum AddOn {
  PYTORCH("run PyTorch", "ai.djl.pytorch.engine.PtEngine"),
  S3("use object storage", "software.amazon.awssdk.services.s3.S3Client"),
  TABLES("read Parquet, or import CSV", "org.duckdb.DuckDBDriver"),
  DOCUMENTS("read PDF and office files", "org.apache.pdfbox.Loader");

  private final String job;
  private final String className;

  AddOn(String job, String className) {
    this.job = job;
    this.className = className;
  }

  public boolean isPresent() {
    return AddOn.class.getClassLoader().getResource(className.replace('.', '/') + ".class") != null;
  }

  /** Fails with the dependency to add, unless it is there. */
  public void require() {
    if (!isPresent()) {
      throw ImgestException.invalid(
          "Cannot %s: its libraries are not on the class path. Add the dependency"
              + " dev.imgest:ingest-%s.",
          job, name().toLowerCase(Locale.ROOT));
    }
  }
}
