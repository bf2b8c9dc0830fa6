package imgest.flink;

import java.util.List;
import org.apache.doris.flink.table.DorisDynamicTableSource;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;

/**
 * The connector's source, with every name quoted in the SQL that it sends. It is made of two,
 * because a scan puts the table's name into a URL, and a lookup pastes it into SQL as it is.
 *
 * @param scan has the table's bare name
 * @param lookup has the table's quoted name
 */
record QuotedSource(DorisDynamicTableSource scan, DorisDynamicTableSource lookup)
    implements ScanTableSource,
        LookupTableSource,
        SupportsFilterPushDown,
        SupportsProjectionPushDown,
        SupportsLimitPushDown {
  static QuotedSource of(DynamicTableSource scan, DynamicTableSource lookup) {
    return new QuotedSource((DorisDynamicTableSource) scan, (DorisDynamicTableSource) lookup);
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return scan.getChangelogMode();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return scan.getScanRuntimeProvider(context);
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    return lookup.getLookupRuntimeProvider(context);
  }

  /** Flink applies every filter itself as well, because the connector's lookup ignores them. */
  @Override
  public Result applyFilters(List<ResolvedExpression> filters) {
    List<ResolvedExpression> sent = filters.stream().filter(Conditions::canSend).toList();
    scan.applyFilters(sent.stream().map(Conditions::withQuotedColumns).toList());
    return Result.of(sent, filters);
  }

  @Override
  public boolean supportsNestedProjection() {
    return scan.supportsNestedProjection();
  }

  @Override
  public void applyProjection(int[][] fields, DataType produced) {
    scan.applyProjection(fields, produced);
    lookup.applyProjection(fields, produced);
  }

  @Override
  public void applyLimit(long limit) {
    scan.applyLimit(limit);
  }

  @Override
  public DynamicTableSource copy() {
    return of(scan.copy(), lookup.copy());
  }

  @Override
  public String asSummaryString() {
    return scan.asSummaryString();
  }
}
