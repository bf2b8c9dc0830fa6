package imgest.testkit.doris.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.testkit.doris.net.LoopbackServer;
import imgest.testkit.doris.net.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URISyntaxException;
import java.util.function.Function;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.jspecify.annotations.Nullable;

/** Serves HTTP/1.1 requests one after another on a connection. */
public final class HttpProtocol implements LoopbackServer.Protocol {
  private static final int DRAIN_BYTES = 1 << 20;
  private static final int DRAIN_MILLIS = 2000;
  private static final int STALL_MILLIS = 10_000;

  private final Function<Exchange, Answer> handler;
  private final @Nullable Tls tls;

  public HttpProtocol(Function<Exchange, Answer> handler, @Nullable Tls tls) {
    this.handler = handler;
    this.tls = tls;
  }

  @Override
  public void serve(Socket plain) throws IOException {
    Socket socket = tls == null ? plain : tls.secure(plain);
    // Doris takes the bytes of a header as UTF-8, so a column may have a Chinese name.
    try (DefaultBHttpServerConnection connection =
        new DefaultBHttpServerConnection("http", Http1Config.DEFAULT, UTF_8.newDecoder(), null)) {
      connection.bind(socket);
      for (var request = connection.receiveRequestHeader();
          request != null;
          request = connection.receiveRequestHeader()) {
        Exchange exchange = new Exchange(connection, request);
        Answer answer = handler.apply(exchange);
        if (!(answer instanceof Reply reply)) {
          endSilently((Answer.Silence) answer, socket, plain);
          return;
        }
        boolean last =
            exchange.hasUnreadBody()
                || "close".equalsIgnoreCase(exchange.headers().get("connection"));
        send(connection, reply, last);
        if (last) {
          drain(socket);
          return;
        }
      }
    } catch (HttpException | URISyntaxException e) {
      throw new IOException("Not an HTTP request", e);
    }
  }

  private static void endSilently(Answer.Silence silence, Socket socket, Socket plain)
      throws IOException {
    switch (silence) {
      case RESET -> LoopbackServer.reset(plain);
      case CLOSE -> drain(socket);
      case STALL -> {
        try {
          socket.setSoTimeout(STALL_MILLIS);
          socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } finally {
          LoopbackServer.reset(plain);
        }
      }
    }
  }

  private static void send(DefaultBHttpServerConnection connection, Reply reply, boolean last)
      throws IOException, HttpException {
    byte[] body = reply.body().getBytes(UTF_8);
    ClassicHttpResponse response = new BasicClassicHttpResponse(reply.status());
    reply.headers().forEach(response::setHeader);
    response.setHeader("Content-Length", body.length);
    if (last) {
      response.setHeader("Connection", "close");
    }
    response.setEntity(new ByteArrayEntity(body, null));
    connection.sendResponseHeader(response);
    connection.sendResponseEntity(response);
    connection.flush();
  }

  /**
   * Closing with unread input resets the connection, which can destroy the reply. A small body is
   * spared that; a client that pushes a large one without waiting is reset, as Doris resets it.
   */
  private static void drain(Socket socket) throws IOException {
    socket.shutdownOutput();
    socket.setSoTimeout(DRAIN_MILLIS);
    socket.getInputStream().readNBytes(DRAIN_BYTES);
  }
}
