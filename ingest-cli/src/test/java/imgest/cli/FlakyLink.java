package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** Passes HTTP on to a loopback port as it is, counts the downloads, and breaks some off. */
final class FlakyLink implements AutoCloseable {
  private static final Pattern DOWNLOAD = Pattern.compile("GET /[^ ?]+\\.(png|jpg)");

  final AtomicInteger downloads = new AtomicInteger();
  final AtomicInteger mostAtOnce = new AtomicInteger();

  /** Says of each download, by its number, whether it ends halfway. */
  volatile IntPredicate breaks = number -> false;

  private final ServerSocket listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger open = new AtomicInteger();

  FlakyLink(int port) throws IOException {
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            threads.submit(() -> relay(client, port));
          }
        });
  }

  String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  private Void relay(Socket client, int port) throws IOException {
    AtomicBoolean doomed = new AtomicBoolean();
    mostAtOnce.accumulateAndGet(open.incrementAndGet(), Math::max);
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
      threads.submit(
          () -> {
            try (client) {
              byte[] reply = new byte[1 << 16];
              for (int size; (size = server.getInputStream().read(reply)) > 0; ) {
                boolean last = doomed.get();
                client.getOutputStream().write(reply, 0, last ? size - 50 : size);
                if (last) {
                  break;
                }
              }
            }
            return null;
          });
      byte[] request = new byte[1 << 16];
      for (int size; (size = client.getInputStream().read(request)) > 0; ) {
        if (DOWNLOAD.matcher(new String(request, 0, size, UTF_8)).lookingAt()) {
          doomed.set(breaks.test(downloads.incrementAndGet()));
        }
        server.getOutputStream().write(request, 0, size);
      }
    } finally {
      open.decrementAndGet();
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
