package imgest.store.doris;

import imgest.api.DorisOptions.Dialect;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.store.Checklist;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Checks the query port, the login, and what kind of server answers. */
public final class QueryChecks {
  private static final Pattern RELEASE =
      Pattern.compile("(?i)doris-(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4})");
  private static final int[] FIRST_WITH_ANN = {4, 0, 0};
  private static final int[] FIRST_WITH_UPSERTS = {4, 1, 4};

  private final DorisClient client;
  private final Checklist list;

  public QueryChecks(DorisClient client, Checklist list) {
    this.client = client;
    this.list = list;
  }

  public void run() {
    list.check("query port", this::reach);
    list.check(
        "login",
        () -> {
          client.sql();
          return "as " + client.cluster.user();
        });
    list.check("server", this::kind);
  }

  private String reach() {
    List<String> down = new ArrayList<>();
    for (String address : client.cluster.query()) {
      try {
        new QueryPort(
                client.cluster.through(address), client.password, client.options, client.retries)
            .close();
      } catch (ImgestException e) {
        // A refusal is an answer, and the next check's business.
        if (e.code() != ErrorCode.STORE_REFUSED) {
          down.add(e.getMessage());
        }
      }
    }
    if (down.size() == client.cluster.query().size()) {
      throw new ImgestException(
          ErrorCode.STORE_UNAVAILABLE, String.join(" ", down.stream().distinct().toList()));
    }
    down.forEach(list::warn);
    return String.join(", ", client.cluster.query()) + (client.cluster.tls() ? ", with TLS" : "");
  }

  private String kind() {
    String version =
        client
            .sql()
            .query(
                "read the version",
                "SELECT @@version_comment",
                List.of(),
                row -> String.valueOf(row.getString(1)))
            .get(0);
    if (version.matches("(?i).*(mysql|mariadb|starrocks).*")) {
      throw new ImgestException(
          ErrorCode.STORE_REFUSED,
          "Cannot use this server: it is \"%s\", not Doris. Give the address of a Doris FE (usually port 9030)."
              .formatted(version));
    }
    if (client.options.dialect() != null) {
      return version + "; dialect " + client.options.dialect() + ", as given";
    }
    Matcher parts = RELEASE.matcher(version);
    int[] release =
        parts.find()
            ? IntStream.rangeClosed(1, 3).map(part -> Integer.parseInt(parts.group(part))).toArray()
            : new int[1];
    if (release[0] == 0) {
      return version + "; the dialect shows in a table's index, or when one is created";
    }
    if (Arrays.compare(release, FIRST_WITH_ANN) < 0) {
      return list.warn(
          version
              + ": unless this is Baidu's Doris, it has no ANN index. imgest can then use a table"
              + " of yours, but creates none before Apache Doris 4.0.");
    }
    return version
        + "; dialect "
        + (Arrays.compare(release, FIRST_WITH_UPSERTS) < 0 ? Dialect.APACHE_4_0 : Dialect.APACHE);
  }
}
