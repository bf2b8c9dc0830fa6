package imgest.testkit.doris.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.testkit.doris.net.BackendAddress;
import imgest.testkit.doris.net.LoopbackServer;
import imgest.testkit.doris.scan.Plans;
import imgest.testkit.doris.sql.Session;
import imgest.testkit.doris.sql.TabletQuery;
import imgest.testkit.doris.storage.Cluster;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.User;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The data of a reply to {@code POST _query_plan}. A refusal is a status inside it. */
record QueryPlans(Cluster cluster, BackendAddress backend, Plans plans) {
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Tablet(List<String> routings, int version, long versionHash, int schemaHash) {}

  /** Returns the query in the request's body, or the empty string if it holds none. */
  static String sql(Exchange exchange) {
    try {
      return JSON.readTree(exchange.open().readAllBytes()).path("sql").asText("");
    } catch (IOException e) {
      return "";
    }
  }

  Map<String, Object> plan(User user, String database, String table, String sql) {
    Plans.Plan plan;
    try {
      plan = plans.add(TabletQuery.run(new Session(cluster, user, backend), database, table, sql));
    } catch (DorisException e) {
      return refusal(400, e.getMessage());
    }
    Tablet tablet = new Tablet(List.of(LoopbackServer.HOST + ":" + backend.scanPort()), 2, 0, 1);
    Map<String, Tablet> partitions = new LinkedHashMap<>();
    plan.tablets().keySet().forEach(id -> partitions.put(id.toString(), tablet));
    return Map.of("status", 200, "opaqued_query_plan", plan.opaque(), "partitions", partitions);
  }

  static Map<String, Object> refusal(Object status, String reason) {
    return Map.of("status", status, "exception", reason);
  }
}
