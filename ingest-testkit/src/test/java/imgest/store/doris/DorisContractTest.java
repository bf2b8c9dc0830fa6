package imgest.store.doris;

import imgest.api.DorisOptions;
import imgest.api.Listener;
import imgest.store.StoreLocation;
import imgest.testkit.StoreContract;
import imgest.testkit.doris.DorisStandIn;
import imgest.testkit.doris.ServerKind;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class DorisContractTest {
  abstract static class OnStandIn extends StoreContract {
    @TempDir Path pending;
    private final DorisStandIn doris;

    OnStandIn(ServerKind kind) {
      doris = DorisStandIn.start(kind);
      if (isReferenceTable()) {
        doris.createReferenceTable("default");
      }
    }

    @Override
    protected StoreLocation location() {
      DorisAddress address =
          DorisAddress.parse(doris.storeUri("root", "default", DorisStandIn.REFERENCE_TABLE));
      return new DorisLocation(
          address,
          new DorisClient(
              address.cluster(), new Password(""), new DorisOptions().retries(0), Listener.SILENT),
          pending);
    }

    @AfterEach
    void stop() {
      doris.close();
    }
  }

  @Nested
  class Apache extends OnStandIn {
    Apache() {
      super(ServerKind.APACHE);
    }
  }

  @Nested
  class Apache40 extends OnStandIn {
    Apache40() {
      super(ServerKind.APACHE_4_0);
    }
  }

  @Nested
  class Baidu extends OnStandIn {
    Baidu() {
      super(ServerKind.BAIDU);
    }
  }

  @Nested
  class ReferenceTable extends OnStandIn {
    ReferenceTable() {
      super(ServerKind.BAIDU);
    }

    @Override
    protected boolean isReferenceTable() {
      return true;
    }
  }
}
