package imgest.store.doris;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.DorisOptions;
import imgest.api.DorisOptions.Dialect;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.row.Schema;
import imgest.store.StoreRecord;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Creates the table, and its database. Version strings are a build setting, so the dialect is found
 * by offering the server each DDL in turn.
 */
final class TableCreator {
  private static final int MAX_REPLICAS = 3;
  private static final Pattern AVAILABLE_BACKENDS =
      Pattern.compile("available backend num is ([1-9]\\d*)");
  private static final Pattern ABOUT_THE_INDEX =
      Pattern.compile("(?i)\\bann\\b|index|algorithm|dimension|syntax");

  private final QueryPort sql;
  private final DorisAddress address;
  private final DorisOptions options;
  private final Schema carried;

  TableCreator(QueryPort sql, DorisAddress address, DorisOptions options, Schema carried) {
    this.carried = carried;
    this.sql = sql;
    this.address = address;
    this.options = options;
  }

  void create(StoreRecord record) {
    // Even with IF NOT EXISTS, this needs a privilege that a table's owner may lack.
    if (!sql.query("list the databases", "SHOW DATABASES", List.of(), row -> row.getString(1))
        .contains(address.database())) {
      sql.execute(
          "create the database " + address.database(),
          "CREATE DATABASE IF NOT EXISTS " + Sql.name(address.database()),
          List.of());
    }
    int replicas = replicas();
    Dialect named = options.dialect();
    ImgestException firstRefusal = null;
    for (Dialect dialect : named == null ? List.of(Dialect.values()) : List.of(named)) {
      try {
        create(dialect, replicas, record);
        return;
      } catch (ImgestException e) {
        if (e.code() != ErrorCode.STORE_REFUSED || !isAboutTheIndex(e)) {
          throw e;
        }
        firstRefusal = requireNonNullElse(firstRefusal, e);
      }
    }
    throw new ImgestException(
        ErrorCode.STORE_REFUSED,
        requireNonNull(firstRefusal).getMessage()
            + (named == null
                ? " It took no dialect's ANN index, which needs Apache Doris 4.0 or later, or"
                    + " Baidu's."
                : " Leave --dialect out to have it detected."));
  }

  private boolean isAboutTheIndex(ImgestException refusal) {
    return ABOUT_THE_INDEX.matcher(refusal.getMessage().replace(address.name(), "")).find();
  }

  private void create(Dialect dialect, int replicas, StoreRecord record) {
    String ddl =
        Ddl.createTable(
            address.sqlName(),
            dialect,
            record.dimension(),
            replicas,
            options,
            carried,
            TableComment.of(record));
    try {
      sql.execute("create " + address.name(), ddl, List.of());
    } catch (ImgestException e) {
      Matcher available = AVAILABLE_BACKENDS.matcher(e.getMessage());
      if (!available.find() || Integer.parseInt(available.group(1)) >= replicas) {
        throw e;
      }
      create(dialect, Integer.parseInt(available.group(1)), record);
    }
  }

  private int replicas() {
    try {
      int backends = sql.query("list the backends", "SHOW BACKENDS", List.of(), row -> true).size();
      return Math.max(1, Math.min(MAX_REPLICAS, backends));
    } catch (ImgestException e) {
      // Not every user may ask. If this is too many, the refusal says how many there are.
      return MAX_REPLICAS;
    }
  }
}
