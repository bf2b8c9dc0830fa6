package imgest.flink;

import static java.util.Objects.requireNonNull;
import static org.apache.doris.flink.catalog.doris.DorisSchemaFactory.identifier;

import imgest.bridge.DorisCatalogs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.doris.flink.catalog.DorisCatalog;
import org.apache.doris.flink.catalog.doris.DorisSystem;
import org.apache.doris.flink.cfg.DorisConnectionOptions;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.DatabaseAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotEmptyException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.types.AbstractDataType;

/**
 * The connector's catalog, with vectors as arrays, and with checks that say what is wrong. Where
 * the connector would send a name unquoted, this class sends the statement, and leaves it only the
 * refusals.
 */
final class SavedCatalog extends DorisCatalog {
  private static final String PASSWORD = "password";
  private static final Pattern NUMBERS = Pattern.compile("array<(float|double|int|bigint)>");
  private static final Pattern FRACTIONS = Pattern.compile("datetime(?:v2)?\\((\\d)\\)");

  private final DorisCatalogs catalogs;
  private final String password;
  private final DorisSystem doris;

  /** Whether the current statement is an EXPLAIN, which must change nothing. */
  private final BooleanSupplier explaining;

  SavedCatalog(
      String name,
      Map<String, String> options,
      DorisCatalogs catalogs,
      BooleanSupplier explaining) {
    super(name, connection(options), options.get("default-database"), options);
    this.catalogs = catalogs;
    this.password = requireNonNull(options.get(PASSWORD));
    this.doris = new DorisSystem(connection(options));
    this.explaining = explaining;
  }

  private static DorisConnectionOptions connection(Map<String, String> options) {
    return new DorisConnectionOptions.DorisConnectionOptionsBuilder()
        .withFenodes(options.get("fenodes"))
        .withJdbcUrl(options.get("jdbc-url"))
        .withUsername(options.get("username"))
        .withPassword(options.get(PASSWORD))
        .build();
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
    return Optional.of(new CheckedTables(catalogs, Map.of(PASSWORD, password), this::truncate));
  }

  private void truncate(String quotedTable) {
    if (!explaining.getAsBoolean()) {
      doris.execute("TRUNCATE TABLE " + quotedTable);
    }
  }

  @Override
  public void createDatabase(String name, CatalogDatabase database, boolean ifAbsent)
      throws DatabaseAlreadyExistException {
    if (databaseExists(name)) {
      super.createDatabase(name, database, ifAbsent);
    } else {
      doris.createDatabase(identifier(name));
    }
  }

  @Override
  public void dropDatabase(String name, boolean ifPresent, boolean cascade)
      throws DatabaseNotEmptyException, DatabaseNotExistException {
    if (databaseExists(name) && (cascade || listTables(name).isEmpty())) {
      doris.dropDatabase(identifier(name));
    } else {
      super.dropDatabase(name, ifPresent, cascade);
    }
  }

  @Override
  public void dropTable(ObjectPath path, boolean ifPresent) throws TableNotExistException {
    if (tableExists(path)) {
      doris.dropTable(identifier(path.getDatabaseName()) + "." + identifier(path.getObjectName()));
    } else {
      super.dropTable(path, ifPresent);
    }
  }
}
