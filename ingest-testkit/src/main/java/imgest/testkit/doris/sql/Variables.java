package imgest.testkit.doris.sql;

import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.storage.Casts;
import imgest.testkit.doris.storage.Cluster;
import imgest.testkit.doris.storage.DorisException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A session's variables: those that drivers read, and those that tune a search. */
final class Variables {
  private static final Set<String> READ_ONLY = Set.of("version", "version_comment", "license");

  private final Map<String, Object> defaults = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Object> assigned = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  Variables(Cluster cluster) {
    ServerKind kind = cluster.kind();
    define("5.7.99", "version");
    define(
        switch (kind) {
          case APACHE -> "doris version doris-4.1.4-rc01-0000000000";
          case APACHE_4_0 -> "doris version doris-4.0.2-rc02-30d2df0459";
          // Baidu's is not published, so this is what a build from source says.
          case BAIDU -> "Doris version doris-0.0.0";
        },
        "version_comment");
    define("Apache License, Version 2.0", "license");
    define(
        "utf8mb4",
        "character_set_client",
        "character_set_connection",
        "character_set_results",
        "character_set_server");
    define("utf8mb4_0900_bin", "collation_server", "collation_connection");
    define("", "init_connect");
    define("ONLY_FULL_GROUP_BY", "sql_mode");
    define("OFF", "performance_schema", "query_cache_type");
    define("UTC", "system_time_zone", "time_zone");
    define("REPEATABLE-READ", "transaction_isolation", "tx_isolation");
    define(
        0L, "lower_case_table_names", "transaction_read_only", "tx_read_only", "query_cache_size");
    define(1L, "auto_increment_increment");
    define(
        true,
        "autocommit",
        "hnsw_check_relative_distance",
        "hnsw_bounded_queue",
        "enable_common_expr_pushdown");
    define(16_777_215L, "max_allowed_packet");
    define(600L, "net_write_timeout", "net_read_timeout");
    define(900L, "query_timeout");
    define(28_800L, "wait_timeout", "interactive_timeout");
    define(Long.MAX_VALUE, "sql_select_limit");
    define(32L, "hnsw_ef_search");
    define(false, "skip_delete_sign", "enable_profile");
    define(true, "enable_sql_cache");
    define(1L, "profile_level");
    if (kind == ServerKind.BAIDU) {
      define(32L, "hnswpq_ef_search", "diskann_search_l");
    }
    cluster.globalVariables().forEach((name, text) -> define(convert(name, text), name));
    cluster.withheldVariables().forEach(defaults::remove);
  }

  Object get(String name) {
    Object value = assigned.getOrDefault(name, defaults.get(name));
    if (value == null) {
      throw DorisException.coded(1193, "HY000", "Unknown system variable '" + name + "'");
    }
    return value;
  }

  /** Returns the value for a query, whose hints come before the session. */
  Object get(String name, Select query) {
    String hint = query.hints().get(name);
    return hint == null ? get(name) : convert(name, hint);
  }

  /** Says whether a switch is on for a query. One that this server lacks is off. */
  boolean isOn(String name, Select query) {
    return defaults.containsKey(name) && (Boolean) get(name, query);
  }

  void set(String name, String text) {
    if (text.equalsIgnoreCase("DEFAULT") && defaults.containsKey(name)) {
      assigned.remove(name);
    } else {
      assigned.put(name, convert(name, text));
    }
  }

  /** Returns the value that assigning this text would give, or throws as SET would. */
  Object convert(String name, String text) {
    Object current = get(name);
    if (READ_ONLY.contains(name.toLowerCase(Locale.ROOT))) {
      throw DorisException.coded(1238, "HY000", "Variable '" + name + "' is a read only variable");
    }
    Object value = Casts.cast(text, Binder.typeOf(current));
    if (value == null) {
      throw DorisException.coded(
          1232, "42000", "Incorrect argument type to variable '" + name + "'");
    }
    return value;
  }

  private void define(Object value, String... names) {
    for (String name : names) {
      defaults.put(name, value);
    }
  }
}
