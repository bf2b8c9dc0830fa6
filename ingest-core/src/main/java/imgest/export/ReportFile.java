package imgest.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The report that goes with a run's rows. */
public final class ReportFile {
  private static final int FORMAT = 1;

  private ReportFile() {}

  /** Returns the file's content: its format version, and then these fields. */
  public static String text(JsonNode report) {
    ObjectNode fields = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
    report.properties().forEach(field -> fields.set(field.getKey(), field.getValue()));
    return fields.toPrettyString() + "\n";
  }
}
