package imgest.testkit.doris.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.testkit.doris.sql.Result;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The plans handed out. Each pins its rows, as Doris's pins the tablets' versions. */
public final class Plans {
  private static final long FIRST_TABLET = 10_042;

  /** A plan's opaque text, and its rows by tablet id. */
  public record Plan(String opaque, Map<Long, Result> tablets) {}

  private final Map<String, Plan> plans = new ConcurrentHashMap<>();

  public Plan add(List<Result> results) {
    Map<Long, Result> tablets = new LinkedHashMap<>();
    results.forEach(result -> tablets.put(FIRST_TABLET + tablets.size(), result));
    String id = UUID.randomUUID().toString();
    Plan plan = new Plan(Base64.getEncoder().encodeToString(id.getBytes(UTF_8)), tablets);
    plans.put(plan.opaque(), plan);
    return plan;
  }

  Optional<Plan> find(String opaque) {
    return Optional.ofNullable(plans.get(opaque));
  }
}
