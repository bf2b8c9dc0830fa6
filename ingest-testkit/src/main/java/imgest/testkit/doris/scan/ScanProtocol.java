package imgest.testkit.doris.scan;

import imgest.testkit.doris.net.LoopbackServer;
import imgest.testkit.doris.sql.Result;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Row;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The backend's scan service. Like Doris's, it checks no password: the plan is the permission. The
 * numbers are the field ids and enum values of Doris's Thrift definitions.
 */
public final class ScanProtocol implements LoopbackServer.Protocol {
  private static final int INTERNAL_ERROR = 6;
  private static final int NOT_FOUND = 31;
  private static final int INVALID_ARGUMENT = 33;
  private static final int UNKNOWN_METHOD = 1;
  private static final int DEFAULT_BATCH_SIZE = 4064;
  private static final Map<Integer, Object> OK = Map.of(1, 0);

  private final Plans plans;
  private final Map<String, Scanner> scanners = new ConcurrentHashMap<>();

  private record Scanner(List<Column> columns, List<Row> rows, int batchSize, AtomicInteger sent) {}

  public ScanProtocol(Plans plans) {
    this.plans = plans;
  }

  @Override
  public void serve(Socket socket) throws IOException {
    var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    while (true) {
      Thrift.write(answer(Thrift.read(in)), out);
    }
  }

  private Thrift.Message answer(Thrift.Message call) throws IOException {
    Map<?, ?> parameters = call.body().get(1) instanceof Map<?, ?> given ? given : Map.of();
    Map<Integer, Object> result =
        switch (call.method()) {
          case "open_scanner" -> open(parameters);
          case "get_next" -> next(String.valueOf(parameters.get(1)), parameters);
          case "close_scanner" -> close(String.valueOf(parameters.get(1)));
          default -> null;
        };
    if (result == null) {
      Map<?, ?> error =
          Map.of(1, "Invalid method name: '" + call.method() + "'", 2, UNKNOWN_METHOD);
      return new Thrift.Message(call.method(), Thrift.EXCEPTION, call.sequence(), error);
    }
    return new Thrift.Message(call.method(), Thrift.REPLY, call.sequence(), Map.of(0, result));
  }

  private Map<Integer, Object> open(Map<?, ?> parameters) {
    Plans.Plan plan = plans.find(String.valueOf(parameters.get(5))).orElse(null);
    if (plan == null || !(parameters.get(4) instanceof List<?> tabletIds)) {
      return failure(INVALID_ARGUMENT, "query_plan_info: deserialize error");
    }
    List<Row> rows = new ArrayList<>();
    for (Object id : tabletIds) {
      Result tablet = id instanceof Long number ? plan.tablets().get(number) : null;
      if (tablet == null) {
        return failure(NOT_FOUND, "tablet_id: " + id + " not found");
      }
      rows.addAll(tablet.rows());
    }
    List<Column> columns = plan.tablets().values().iterator().next().columns();
    int batchSize =
        parameters.get(6) instanceof Integer size && size > 0 ? size : DEFAULT_BATCH_SIZE;
    String context = UUID.randomUUID().toString();
    scanners.put(context, new Scanner(columns, rows, batchSize, new AtomicInteger()));
    List<?> described =
        columns.stream().map(each -> Map.of(1, each.name(), 2, typeCode(each.type()))).toList();
    return Map.of(1, OK, 2, context, 3, described);
  }

  /** The end is told in a reply of its own; connectors drop any rows that come with it. */
  private Map<Integer, Object> next(String context, Map<?, ?> parameters) throws IOException {
    Scanner scanner = scanners.get(context);
    if (scanner == null) {
      return failure(NOT_FOUND, "context_id: " + context + " not found");
    }
    int start = scanner.sent().get();
    long offset = parameters.get(2) instanceof Long given ? given : 0;
    if (offset != start) {
      return failure(
          NOT_FOUND,
          "context_id=%s, send_offset=%s, context_offset=%s".formatted(context, offset, start));
    }
    int count = Math.min(scanner.batchSize(), scanner.rows().size() - start);
    if (count == 0) {
      return Map.of(1, OK, 2, true);
    }
    try {
      byte[] batch = ArrowBatch.of(scanner.columns(), scanner.rows().subList(start, start + count));
      scanner.sent().addAndGet(count);
      return Map.of(1, OK, 2, false, 3, batch);
    } catch (DorisException e) {
      return failure(INTERNAL_ERROR, e.getMessage());
    }
  }

  private Map<Integer, Object> close(String context) {
    scanners.remove(context);
    return Map.of(1, OK);
  }

  private static Map<Integer, Object> failure(int code, String message) {
    return Map.of(1, Map.of(1, code, 2, List.of(message)));
  }

  private static int typeCode(ColumnType type) {
    return switch (type.base()) {
      case BOOLEAN -> 2;
      case TINYINT -> 3;
      case SMALLINT -> 4;
      case INT -> 5;
      case BIGINT -> 6;
      case FLOAT -> 7;
      case DOUBLE -> 8;
      case CHAR -> 13;
      case LARGEINT -> 14;
      case VARCHAR -> 15;
      case FLOAT_ARRAY, DOUBLE_ARRAY, ARRAY -> 20;
      case MAP -> 21;
      case STRUCT -> 22;
      case STRING -> 23;
      case DATE -> 26;
      case DATETIME -> 27;
      case DECIMAL -> type.size() <= 9 ? 29 : type.size() <= 18 ? 30 : 31;
      case JSON -> 32;
    };
  }
}
