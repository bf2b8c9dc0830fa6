package imgest.store.doris;

import static imgest.io.Jackson.JSON;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import imgest.io.ForeignMessage;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The answer to a Stream Load, in any of its three shapes: the BE's result, the FE's refusal, and
 * the FE's envelope. Only the first has a {@code Status}, and only that can mean success.
 */
record LoadReply(HttpPort.Reply http, JsonNode json) {
  private static final Set<Integer> PASSING_CODES = Set.of(408, 429, 500, 502, 503, 504);

  static LoadReply of(HttpPort.Reply http) {
    try {
      return new LoadReply(http, JSON.readTree(http.body()));
    } catch (JsonProcessingException e) {
      return new LoadReply(http, MissingNode.getInstance());
    }
  }

  String status() {
    return json.path("Status").asText();
  }

  String existingJobStatus() {
    return json.path("ExistingJobStatus").asText();
  }

  long loadedRows() {
    return json.path("NumberLoadedRows").asLong(-1);
  }

  String errorUrl() {
    return json.path("ErrorURL").asText();
  }

  /** Returns what an envelope that reports no error carries, else an empty text. */
  String data() {
    return json.path("code").asInt(-1) == 0 ? json.path("data").asText() : "";
  }

  boolean isUnauthorized() {
    return http.status() == 401 || json.path("code").asInt() == 401;
  }

  boolean isFromDoris() {
    return json.has("Status") || json.has("msg");
  }

  /** Whether an HTTP status, or the envelope's code in its place, says to try again. */
  boolean hasPassingCode() {
    return PASSING_CODES.contains(http.status())
        || PASSING_CODES.contains(json.path("code").asInt());
  }

  String message() {
    if (!isFromDoris()) {
      return "HTTP "
          + http.status()
          + " "
          + http.body().replaceAll("<[^>]*>|\\s+", " ").replaceAll(" +", " ").strip();
    }
    return Stream.of("Message", "FirstErrorMsg", "msg", "data")
        .map(field -> json.path(field).asText(""))
        .map(ForeignMessage::headline)
        .filter(text -> !text.isEmpty())
        .collect(Collectors.joining(": "));
  }
}
