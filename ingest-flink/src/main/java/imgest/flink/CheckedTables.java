package imgest.flink;

import imgest.bridge.DorisCatalogs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.doris.flink.catalog.doris.DorisSchemaFactory;
import org.apache.doris.flink.table.DorisDynamicTableFactory;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * Makes the connector's sources and sinks, once it is known that they can work.
 *
 * @param truncate empties the table of this quoted name
 */
record CheckedTables(DorisCatalogs catalogs, Map<String, String> login, Consumer<String> truncate)
    implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  private static final String NAME = "table.identifier";
  private static final DorisDynamicTableFactory CONNECTOR = new DorisDynamicTableFactory();

  @Override
  public String factoryIdentifier() {
    return CONNECTOR.factoryIdentifier();
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return CONNECTOR.requiredOptions();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return CONNECTOR.optionalOptions();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(DynamicTableFactory.Context table) {
    catalogs.requireReadable(table.getObjectIdentifier().toList());
    return QuotedSource.of(
        CONNECTOR.createDynamicTableSource(with(table, Map.of())),
        CONNECTOR.createDynamicTableSource(with(table, Map.of(), Map.of(NAME, quotedName(table)))));
  }

  private static String quotedName(DynamicTableFactory.Context table) {
    return DorisSchemaFactory.quoteTableIdentifier(table.getCatalogTable().getOptions().get(NAME));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(DynamicTableFactory.Context table) {
    return new Sink(table);
  }

  private DynamicTableFactory.Context with(
      DynamicTableFactory.Context table, Map<String, String> defaults) {
    return with(table, defaults, Map.of());
  }

  /** Adds options to the table's. A statement's own hints win over the defaults. */
  private DynamicTableFactory.Context with(
      DynamicTableFactory.Context table,
      Map<String, String> defaults,
      Map<String, String> overrides) {
    Map<String, String> options = new HashMap<>(login);
    options.putAll(defaults);
    options.putAll(table.getCatalogTable().getOptions());
    options.putAll(overrides);
    // The connector's labels would repeat in the next job, which Doris then refuses.
    options.merge(
        "sink.label-prefix",
        UUID.randomUUID().toString().substring(0, 8),
        (own, job) -> own.startsWith("_") ? "imgest_" + job : own);
    return new FactoryUtil.DefaultDynamicTableContext(
        table.getObjectIdentifier(),
        table.getCatalogTable().copy(options),
        table.getEnrichmentOptions(),
        table.getConfiguration(),
        table.getClassLoader(),
        table.isTemporary());
  }

  @Override
  public String toString() {
    return "Doris tables";
  }

  /** Puts the connector's sink off until Flink says which columns the statement lists. */
  private final class Sink implements DynamicTableSink, SupportsOverwrite {
    private final DynamicTableFactory.Context table;
    private boolean overwrite;

    Sink(DynamicTableFactory.Context table) {
      this.table = table;
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
      return CONNECTOR.createDynamicTableSink(with(table, Map.of())).getChangelogMode(requested);
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context statement) {
      List<String> all = table.getCatalogTable().getResolvedSchema().getColumnNames();
      List<String> listed =
          statement.getTargetColumns().stream()
              .flatMap(Stream::of)
              .map(path -> all.get(path[0]))
              .toList();
      DynamicTableSink sink =
          CONNECTOR.createDynamicTableSink(
              with(table, catalogs.sinkOptions(table.getObjectIdentifier().toList(), listed)));
      // The connector is left only to refuse an endless overwrite. It would truncate with the
      // name unquoted, and also for an EXPLAIN.
      ((SupportsOverwrite) sink).applyOverwrite(overwrite && !statement.isBounded());
      SinkRuntimeProvider provider = sink.getSinkRuntimeProvider(statement);
      if (overwrite) {
        truncate.accept(quotedName(table));
      }
      return provider;
    }

    @Override
    public void applyOverwrite(boolean value) {
      overwrite = value;
    }

    @Override
    public DynamicTableSink copy() {
      Sink copy = new Sink(table);
      copy.overwrite = overwrite;
      return copy;
    }

    @Override
    public String asSummaryString() {
      return "Doris";
    }
  }
}
