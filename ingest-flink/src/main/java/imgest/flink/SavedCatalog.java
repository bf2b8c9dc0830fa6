package imgest.flink;

import static java.util.Objects.requireNonNull;

import imgest.bridge.DorisCatalogs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.doris.flink.catalog.DorisCatalog;
import org.apache.doris.flink.cfg.DorisConnectionOptions;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.types.AbstractDataType;

/** The connector's catalog, with vectors as arrays, and with checks that say what is wrong. */
final class SavedCatalog extends DorisCatalog {
  private static final String PASSWORD = "password";
  private static final Pattern NUMBERS = Pattern.compile("array<(float|double|int|bigint)>");
  private static final Pattern FRACTIONS = Pattern.compile("datetime(?:v2)?\\((\\d)\\)");

  private final DorisCatalogs catalogs;
  private final String password;

  SavedCatalog(String name, Map<String, String> options, DorisCatalogs catalogs) {
    super(
        name,
        new DorisConnectionOptions.DorisConnectionOptionsBuilder()
            .withFenodes(options.get("fenodes"))
            .withJdbcUrl(options.get("jdbc-url"))
            .withUsername(options.get("username"))
            .withPassword(options.get(PASSWORD))
            .build(),
        options.get("default-database"),
        options);
    this.catalogs = catalogs;
    this.password = requireNonNull(options.get(PASSWORD));
  }

  /** Every other call starts with this one. */
  @Override
  public List<String> listDatabases() {
    catalogs.requireLogin(getName());
    return super.listDatabases();
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
    CatalogBaseTable table = super.getTable(path);
    Map<String, String> types =
        catalogs.columns(List.of(getName(), path.getDatabaseName(), path.getObjectName()));
    Schema.Builder schema = Schema.newBuilder();
    for (Schema.UnresolvedColumn column : table.getUnresolvedSchema().getColumns()) {
      AbstractDataType<?> shown = ((Schema.UnresolvedPhysicalColumn) column).getDataType();
      schema.column(
          column.getName(), trueType(types.getOrDefault(column.getName(), "")).orElse(shown));
    }
    Map<String, String> options = new HashMap<>(table.getOptions());
    // SHOW CREATE TABLE prints the options.
    options.remove(PASSWORD);
    return CatalogTable.of(schema.build(), table.getComment(), List.of(), options);
  }

  /** The connector shows an array as a string, and every time in whole seconds. */
  private static Optional<AbstractDataType<?>> trueType(String doris) {
    Matcher array = NUMBERS.matcher(doris);
    Matcher time = FRACTIONS.matcher(doris);
    if (array.matches()) {
      return Optional.of(DataTypes.of("ARRAY<" + array.group(1) + ">"));
    }
    return time.matches()
        ? Optional.of(DataTypes.TIMESTAMP(Integer.parseInt(time.group(1))))
        : Optional.empty();
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(new CheckedTables(catalogs, Map.of(PASSWORD, password)));
  }
}
