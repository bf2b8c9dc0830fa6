package imgest.store.doris;

import imgest.api.DorisOptions;
import imgest.api.Listener;
import imgest.store.StoreLocation;
import imgest.testkit.StoreContract;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * The contract on a real cluster: {@code mvn verify -Ddoris.url=doris://user@host:9030/db/prefix}.
 * Each test makes a table whose name starts with the prefix, and drops it.
 */
@EnabledIfSystemProperty(
    named = "doris.url",
    matches = ".+",
    disabledReason = "-Ddoris.url names no cluster")
class ClusterContractTest extends StoreContract {
  @TempDir Path pending;
  private final DorisAddress given = DorisAddress.parse(System.getProperty("doris.url"));
  private final DorisAddress address =
      new DorisAddress(
          given.cluster(),
          given.database(),
          given.table() + "_" + UUID.randomUUID().toString().substring(0, 8));

  private DorisClient connect() {
    DorisOptions options = new DorisOptions().buckets(1);
    return new DorisClient(
        address.cluster(), Password.of(options, System.getenv()), options, Listener.SILENT);
  }

  @Override
  protected StoreLocation location() {
    return new DorisLocation(address, connect(), pending);
  }

  @AfterEach
  void dropTheTable() {
    try (DorisClient client = connect()) {
      if (client.describe(address.database(), address.table()).isPresent()) {
        client
            .sql()
            .execute(
                "drop " + address.name(), "DROP TABLE " + address.sqlName() + " FORCE", List.of());
      }
    }
  }
}
