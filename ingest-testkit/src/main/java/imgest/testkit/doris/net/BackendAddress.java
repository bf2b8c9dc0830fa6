package imgest.testkit.doris.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** Where the cluster says that its backend is, which need not be where it listens. */
public final class BackendAddress implements AutoCloseable {
  /** Bound but never listening: connections are refused, and nothing else can take the port. */
  private final Socket closed = new Socket();

  private final int listeningPort;
  private final int listeningScanPort;
  private final String scheme;
  private volatile boolean unreachable;
  private volatile String redirectScheme;

  public BackendAddress(int listeningPort, int listeningScanPort, String scheme)
      throws IOException {
    this.listeningPort = listeningPort;
    this.listeningScanPort = listeningScanPort;
    this.scheme = scheme;
    this.redirectScheme = scheme;
    closed.bind(new InetSocketAddress(LoopbackServer.address(), 0));
  }

  public int port() {
    return unreachable ? closedPort() : listeningPort;
  }

  public int scanPort() {
    return unreachable ? closedPort() : listeningScanPort;
  }

  public int closedPort() {
    return closed.getLocalPort();
  }

  public String scheme() {
    return scheme;
  }

  public String redirectScheme() {
    return redirectScheme;
  }

  public void setUnreachable(boolean unreachable) {
    this.unreachable = unreachable;
  }

  public void redirectToPlainHttp() {
    redirectScheme = "http";
  }

  @Override
  public void close() {
    try {
      closed.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
