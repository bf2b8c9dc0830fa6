package imgest.store;

import imgest.row.Row;
import imgest.row.Schema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A sink that also shows each row to a second taker, such as an export. */
public record TeeSink(RowSink sink, Consumer<Row> second) implements RowSink {
  @Override
  public int width() {
    return sink.width();
  }

  @Override
  public Schema schema() {
    return sink.schema();
  }

  @Override
  public Optional<String> refusal(Row row) {
    return sink.refusal(row);
  }

  @Override
  public void replace(String item, List<Row> rows) {
    sink.replace(item, rows);
    rows.forEach(second);
  }

  @Override
  public void flush() {
    sink.flush();
  }

  @Override
  public Duration flushInterval() {
    return sink.flushInterval();
  }
}
