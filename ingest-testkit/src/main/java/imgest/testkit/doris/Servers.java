package imgest.testkit.doris;

import imgest.testkit.doris.net.BackendAddress;
import imgest.testkit.doris.net.LoopbackServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** A cluster's sockets, bound all together or not at all. */
record Servers(
    LoopbackServer queries,
    LoopbackServer frontend,
    LoopbackServer backend,
    LoopbackServer scans,
    BackendAddress address)
    implements AutoCloseable {
  /** The ports to listen on, where 0 picks a free one. */
  record Ports(int query, int http, int backend) {
    static final Ports FREE = new Ports(0, 0, 0);
  }

  static Servers bind(Ports ports, String scheme) {
    List<LoopbackServer> bound = new ArrayList<>();
    try {
      bound.add(LoopbackServer.bind("query", ports.query()));
      bound.add(LoopbackServer.bind("fe", ports.http()));
      bound.add(LoopbackServer.bind("be", ports.backend()));
      // Any port will do, since clients learn it from their query plans.
      bound.add(LoopbackServer.bind("scan", 0));
      return new Servers(
          bound.get(0),
          bound.get(1),
          bound.get(2),
          bound.get(3),
          new BackendAddress(bound.get(2).port(), bound.get(3).port(), scheme));
    } catch (IOException e) {
      bound.forEach(LoopbackServer::close);
      throw new UncheckedIOException("Cannot start the Doris stand-in: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    queries.close();
    frontend.close();
    backend.close();
    scans.close();
    address.close();
  }
}
