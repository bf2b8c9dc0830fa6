package imgest.testkit.doris.load;

import imgest.testkit.doris.LoadRecord;
import imgest.testkit.doris.storage.DorisException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a load has done so far, and in the end its reply. */
public final class LoadOutcome {
  private static final int MAX_LOGGED_ROWS = 50;
  private static final int MAX_LOGGED_CHARACTERS = 1024;

  String label = "";
  long transactionId = -1;
  boolean groupCommit;
  boolean twoPhase;
  String status = "Success";
  String message = "OK";
  @Nullable String existingJobStatus;
  int totalRows;
  int filteredRows;
  int loadedRows;
  long bytes;
  boolean struck;
  private final List<String> badRows = new ArrayList<>();

  LoadOutcome() {}

  void fail(String reason) {
    status = "Fail";
    message = reason;
  }

  void fail(DorisException refusal) {
    String reason = refusal.getMessage();
    fail(reason.startsWith("[") ? reason : "[ANALYSIS_ERROR]TStatus: " + reason);
  }

  /** Returns whether the load got as far as the fault that was meant for it. */
  public boolean wasStruck() {
    return struck;
  }

  void filter(String reason, String source) {
    filteredRows++;
    if (badRows.size() < MAX_LOGGED_ROWS) {
      badRows.add(
          "Reason: "
              + reason
              + ". src line ["
              + source.substring(0, Math.min(source.length(), MAX_LOGGED_CHARACTERS))
              + "]; ");
    }
  }

  /** Returns the text to serve at {@code ErrorURL}, if any row was filtered. */
  public Optional<String> errorLog() {
    return badRows.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", badRows) + "\n");
  }

  public LoadRecord toRecord(LoadRequest request) {
    return new LoadRecord(label, request.headers(), loadedRows, status, message);
  }

  /** Returns the reply's fields in Doris's order. */
  public Map<String, Object> toReply() {
    Map<String, Object> reply = new LinkedHashMap<>();
    reply.put("TxnId", transactionId);
    reply.put("Label", label);
    reply.put("Comment", "");
    if (groupCommit) {
      reply.put("GroupCommit", true);
    } else {
      reply.put("TwoPhaseCommit", String.valueOf(twoPhase));
    }
    reply.put("Status", status);
    if (existingJobStatus != null) {
      reply.put("ExistingJobStatus", existingJobStatus);
    }
    reply.put("Message", message);
    reply.put("NumberTotalRows", totalRows);
    reply.put("NumberLoadedRows", loadedRows);
    reply.put("NumberFilteredRows", filteredRows);
    reply.put("NumberUnselectedRows", 0);
    reply.put("LoadBytes", bytes);
    for (String phase : List.of("Load", "StreamLoadPut", "ReadData", "WriteData", "ReceiveData")) {
      reply.put(phase + "TimeMs", 0);
    }
    if (!groupCommit) {
      reply.put("BeginTxnTimeMs", 0);
      reply.put("CommitAndPublishTimeMs", 0);
    }
    if (!badRows.isEmpty()) {
      reply.put("FirstErrorMsg", badRows.get(0));
    }
    return reply;
  }
}
