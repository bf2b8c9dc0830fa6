package imgest.testkit.doris.mysql;

import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.net.Tls;
import imgest.testkit.doris.sql.Result;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.Row;
import imgest.testkit.doris.storage.Values;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Frames packets on a socket, and writes the three kinds of reply. */
final class PacketChannel {
  static final int UTF8MB4 = 45;
  static final int AUTOCOMMIT = 2;
  private static final int BINARY = 63;
  private static final int MAX_PAYLOAD = 0xffffff;
  private static final int BUFFER_BYTES = 1 << 16;

  private final Socket plain;
  private DataInputStream in;
  private OutputStream out;
  private int sequence;

  PacketChannel(Socket plain) throws IOException {
    this.plain = plain;
    // Unbuffered, or the start of a TLS handshake could be read along with the request for it.
    this.in = new DataInputStream(plain.getInputStream());
    this.out = new BufferedOutputStream(plain.getOutputStream(), BUFFER_BYTES);
  }

  void upgrade(Tls tls) throws IOException {
    Socket secure = tls.secure(plain);
    in = new DataInputStream(secure.getInputStream());
    out = new BufferedOutputStream(secure.getOutputStream(), BUFFER_BYTES);
  }

  /** Sends what has been written, then waits for the client's next packet. */
  ByteBuffer read() throws IOException {
    flush();
    int header = Integer.reverseBytes(in.readInt());
    sequence = (header >>> 24) + 1;
    byte[] payload = new byte[checkLength(header & MAX_PAYLOAD)];
    in.readFully(payload);
    return ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN);
  }

  void flush() throws IOException {
    out.flush();
  }

  void write(Payload payload) throws IOException {
    byte[] bytes = payload.toBytes();
    out.write(new Payload().integer(checkLength(bytes.length), 3).integer(sequence++, 1).toBytes());
    out.write(bytes);
  }

  void writeError(int code, String sqlState, String message) throws IOException {
    write(new Payload().integer(0xff, 1).integer(code, 2).text("#" + sqlState + message));
  }

  void writeResult(Result result, ServerKind kind) throws IOException {
    List<Column> columns = result.columns();
    if (columns.isEmpty()) {
      write(
          new Payload()
              .integer(0, 1)
              .lengthEncoded(result.affectedRows())
              .lengthEncoded(0)
              .integer(AUTOCOMMIT, 2)
              .integer(0, 2));
      return;
    }
    write(new Payload().lengthEncoded(columns.size()));
    for (Column column : columns) {
      write(definition(column));
    }
    writeEndOfList();
    for (Row row : result.rows()) {
      Payload cells = new Payload();
      for (int i = 0; i < columns.size(); i++) {
        Object value = row.get(i);
        if (value == null) {
          cells.integer(0xfb, 1);
        } else {
          cells.lengthEncoded(Values.print(value, columns.get(i).type(), kind));
        }
      }
      write(cells);
    }
    writeEndOfList();
  }

  private void writeEndOfList() throws IOException {
    write(new Payload().integer(0xfe, 1).integer(0, 2).integer(AUTOCOMMIT, 2));
  }

  private static Payload definition(Column column) {
    ColumnType.Base base = column.type().base();
    int wireType =
        switch (base) {
          case BOOLEAN, TINYINT -> 1;
          case SMALLINT -> 2;
          case INT -> 3;
          case FLOAT -> 4;
          case DOUBLE -> 5;
          case BIGINT -> 8;
          case DATETIME -> 12;
          case DATE -> 10;
          case DECIMAL -> 246;
          case LARGEINT,
              CHAR,
              VARCHAR,
              STRING,
              JSON,
              FLOAT_ARRAY,
              DOUBLE_ARRAY,
              ARRAY,
              MAP,
              STRUCT ->
              254;
        };
    // Drivers take a TINYINT of display width 1 for a boolean.
    int width = base == ColumnType.Base.BOOLEAN ? 1 : 255;
    return new Payload()
        .lengthEncoded("def")
        .lengthEncoded("")
        .lengthEncoded("")
        .lengthEncoded("")
        .lengthEncoded(column.name())
        .lengthEncoded(column.name())
        .lengthEncoded(12)
        .integer(wireType == 254 ? UTF8MB4 : BINARY, 2)
        .integer(width, 4)
        .integer(wireType, 1)
        .integer(0, 2)
        .integer(base == ColumnType.Base.DATETIME ? column.type().size() : column.type().scale(), 1)
        .integer(0, 2);
  }

  private static int checkLength(int length) throws IOException {
    if (length >= MAX_PAYLOAD) {
      throw new IOException("The Doris stand-in does not support packets of 16 MB or more");
    }
    return length;
  }
}
