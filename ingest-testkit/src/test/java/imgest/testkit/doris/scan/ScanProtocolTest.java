package imgest.testkit.doris.scan;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.net.LoopbackServer;
import imgest.testkit.doris.sql.Result;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.Row;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;

class ScanProtocolTest {
  private static final ColumnType TAGS = ColumnType.array(ColumnType.STRING);
  private static final List<Column> COLUMNS = List.of(Column.of("tags", TAGS));
  private static final List<Row> ROWS =
      List.of(Row.of((Object) null), Row.of(Arrays.asList("a", null)), Row.of(List.of()));

  @Test
  void aBatchKeepsNullsApartFromEmptyValues() throws IOException {
    try (var memory = new RootAllocator();
        var reader =
            new ArrowStreamReader(new ByteArrayInputStream(ArrowBatch.of(COLUMNS, ROWS)), memory)) {
      assertThat(reader.loadNextBatch()).isTrue();
      assertThat(reader.getVectorSchemaRoot().contentToTSVString().lines())
          .containsExactly("tags", "null", "[\"a\",null]", "[]");
    }
  }

  @Test
  void batchesMustBeFetchedInTurn() throws IOException {
    Plans plans = new Plans();
    Plans.Plan plan = plans.add(List.of(new Result(COLUMNS, ROWS, 0)));
    try (LoopbackServer server = LoopbackServer.bind("scan", 0);
        Socket socket = new Socket(InetAddress.getByName(LoopbackServer.HOST), server.port())) {
      server.start(new ScanProtocol(plans));
      List<Long> tablets = List.copyOf(plan.tablets().keySet());
      Map<?, ?> opened = call(socket, "open_scanner", Map.of(4, tablets, 5, plan.opaque(), 6, 2));
      assertThat(opened.get(3)).isEqualTo(List.of(Map.of(1, "tags", 2, 20)));
      Object context = requireNonNull(opened.get(2));

      assertThat(call(socket, "get_next", Map.of(1, context, 2, 0L)).get(2)).isEqualTo(false);
      assertThat(call(socket, "get_next", Map.of(1, context, 2, 0L)).toString())
          .contains("send_offset=0, context_offset=2");
      assertThat(call(socket, "get_next", Map.of(1, context, 2, 2L)).get(2)).isEqualTo(false);
      assertThat(call(socket, "get_next", Map.of(1, context, 2, 3L)).get(2)).isEqualTo(true);
      call(socket, "close_scanner", Map.of(1, context));
      assertThat(call(socket, "get_next", Map.of(1, context)).toString()).contains("not found");
    }
  }

  private static Map<?, ?> call(Socket socket, String method, Map<?, ?> parameters)
      throws IOException {
    Thrift.write(
        new Thrift.Message(method, Thrift.CALL, 1, Map.of(1, parameters)),
        new DataOutputStream(socket.getOutputStream()));
    return (Map<?, ?>)
        requireNonNull(Thrift.read(new DataInputStream(socket.getInputStream())).body().get(0));
  }
}
