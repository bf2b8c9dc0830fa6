package imgest.cluster;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.bridge.SparkEngine;
import imgest.io.CarriedFailure;
import imgest.io.ForeignMessage;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Starts Spark, and turns what it throws into one message. */
public final class SparkSessions {
  private static final int LONGEST_REASON = 600;

  private SparkSessions() {}

  public static void start(SparkEngine engine, Map<String, String> settings, Listener listener) {
    engine
        .start(settings)
        .forEach(
            name -> listener.warning("--conf " + name + " is ignored: the platform has set it."));
  }

  static void requireCatalog(SparkEngine engine, String catalog) {
    if (engine.setting("spark.sql.catalog." + catalog).isEmpty()
        && !catalog.equals("spark_catalog")) {
      // A platform may also add catalogs in its own way, so this is asked only after a failure.
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Spark has no catalog %1$s. Check the name, or define it, as with --conf spark.sql.catalog.%1$s=org.apache.iceberg.spark.SparkCatalog and its type and warehouse."
              .formatted(catalog));
    }
  }

  public static <T> T explained(
      Supplier<T> work, UnaryOperator<String> scrub, BooleanSupplier stopped) {
    try {
      return work.get();
    } catch (ImgestException | JobStopped e) {
      throw e;
    } catch (RuntimeException e) {
      if (stopped.getAsBoolean()
          || String.valueOf(e.getMessage()).contains("SparkContext was shut down")) {
        throw new ImgestException(
            ErrorCode.INTERRUPTED, "The job was stopped. Loads that had landed in Doris stay.", e);
      }
      throw CarriedFailure.in(String.valueOf(e.getMessage()))
          .orElseGet(
              () -> new ImgestException(ErrorCode.PLATFORM_FAILED, scrub.apply(message(e)), e));
    }
  }

  private static String message(Throwable error) {
    String reason = ForeignMessage.headline(ImgestException.reason(ImgestException.rootOf(error)));
    String all = String.valueOf(error.getMessage()) + ImgestException.rootOf(error);
    String remedy =
        all.contains("ClassNotFound") || all.contains("DATA_SOURCE_NOT_FOUND")
            ? "Check the class's name, and that the platform supplies Iceberg's runtime and the"
                + " Doris connector"
            : "Spark's log has more, and in local mode IMGEST_DEBUG=1 shows it";
    return "Spark failed: %s. %s."
        .formatted(
            reason
                .substring(0, Math.min(reason.length(), LONGEST_REASON))
                .replaceFirst("[.\\s]+$", ""),
            remedy);
  }
}
