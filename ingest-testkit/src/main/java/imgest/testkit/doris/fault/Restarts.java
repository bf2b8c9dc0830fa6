package imgest.testkit.doris.fault;

import imgest.testkit.doris.net.LoopbackServer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the frontend's ports behave as they do while its process restarts. */
public final class Restarts {
  private final List<LoopbackServer> ports;
  private final AtomicInteger resetsLeft = new AtomicInteger();

  public Restarts(List<LoopbackServer> ports) {
    this.ports = List.copyOf(ports);
  }

  public void begin(Strike strike) {
    resetsLeft.set(1 + strike.variant());
    ports.forEach(LoopbackServer::resetConnections);
  }

  /** Resets every connection, until {@link #finish}. */
  public void beginOutage() {
    resetsLeft.set(Integer.MAX_VALUE);
    ports.forEach(LoopbackServer::resetConnections);
  }

  public void finish() {
    resetsLeft.set(0);
  }

  /** Returns the protocol, changed to reset the connections that arrive during a restart. */
  public LoopbackServer.Protocol guard(LoopbackServer.Protocol protocol) {
    return socket -> {
      if (resetsLeft.getAndUpdate(left -> Math.max(left - 1, 0)) > 0) {
        LoopbackServer.reset(socket);
      } else {
        protocol.serve(socket);
      }
    };
  }
}
