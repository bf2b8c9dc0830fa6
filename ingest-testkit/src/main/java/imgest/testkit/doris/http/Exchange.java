package imgest.testkit.doris.http;

import imgest.testkit.doris.load.LoadRequest;
import imgest.testkit.doris.load.StreamLoad;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.net.URIBuilder;

/** A request whose headers have arrived. Its body is asked for only when a handler opens it. */
public final class Exchange implements StreamLoad.Body {
  private final DefaultBHttpServerConnection connection;
  private final ClassicHttpRequest request;
  private final URIBuilder target;
  private final Map<String, String> headers = new HashMap<>();
  private long bytesRead;
  private boolean bodyEnded;

  Exchange(DefaultBHttpServerConnection connection, ClassicHttpRequest request)
      throws URISyntaxException {
    this.connection = connection;
    this.request = request;
    this.target = new URIBuilder(request.getPath());
    for (Header header : request.getHeaders()) {
      headers.putIfAbsent(header.getName().toLowerCase(Locale.ROOT), header.getValue());
    }
  }

  /** Matches the method and the path, in which {@code *} stands for any one segment. */
  boolean is(String method, String pattern) {
    String[] wanted = pattern.substring(1).split("/", -1);
    return request.getMethod().equals(method)
        && wanted.length == target.getPathSegments().size()
        && IntStream.range(0, wanted.length)
            .allMatch(i -> wanted[i].equals("*") || wanted[i].equals(segment(i)));
  }

  boolean isSecondPhase() {
    return is("PUT", "/api/*/_stream_load_2pc") || is("PUT", "/api/*/*/_stream_load_2pc");
  }

  String path() {
    return target.getPath();
  }

  String segment(int position) {
    return target.getPathSegments().get(position);
  }

  /** Returns a query parameter, or the empty string. */
  String parameter(String name) {
    NameValuePair pair = target.getFirstQueryParam(name);
    return pair == null || pair.getValue() == null ? "" : pair.getValue();
  }

  Map<String, String> headers() {
    return headers;
  }

  LoadRequest asLoad() {
    return new LoadRequest(segment(1), segment(2), headers);
  }

  boolean hasUnreadBody() {
    return !bodyEnded
        && (headers.containsKey("transfer-encoding")
            || !headers.getOrDefault("content-length", "0").equals("0"));
  }

  @Override
  public InputStream open() throws IOException {
    try {
      if ("100-continue".equalsIgnoreCase(headers.get("expect"))) {
        connection.sendResponseHeader(new BasicClassicHttpResponse(100));
        connection.flush();
      }
      connection.receiveRequestEntity(request);
    } catch (HttpException e) {
      throw new IOException(e);
    }
    HttpEntity entity = request.getEntity();
    return new CountedBody(entity == null ? InputStream.nullInputStream() : entity.getContent());
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  private final class CountedBody extends InputStream {
    private final InputStream in;

    CountedBody(InputStream in) {
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      bodyEnded = count < 0;
      bytesRead += Math.max(count, 0);
      return count;
    }
  }
}
