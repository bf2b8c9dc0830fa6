package imgest.run;

import imgest.api.ImgestException;
import imgest.api.settings.Setting;
import imgest.catalog.Catalog;
import imgest.catalog.Catalogs;
import imgest.io.UserFolders;
import imgest.settings.Configuration;
import imgest.store.StoreLocation;
import imgest.store.doris.DorisAddress;
import imgest.store.doris.DorisClient;
import imgest.store.doris.DorisLocation;
import imgest.store.doris.Password;
import imgest.store.lucene.LuceneLocation;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the value of {@code --store}. */
public final class StoreLocations {
  private static final Pattern URI_SCHEME = Pattern.compile("([A-Za-z][\\w+.:-]+)://");
  private static final Pattern THREE_PARTS =
      Pattern.compile("([^./\\\\]+)\\.([^./\\\\]*)\\.([^./\\\\]+)");

  private static final Pattern ADDRESS =
      Pattern.compile("(?is)(doris|jdbc):.*|[\\w-]{2,}:.*@.*|[\\w.@,-]{2,}:\\d{2,5}/.*");

  private StoreLocations() {}

  /** Such a text may hold a password, so no message repeats it. */
  static boolean looksLikeAnAddress(String text) {
    return ADDRESS.matcher(text).matches();
  }

  public static StoreLocation parse(Configuration settings) {
    String store = settings.store();
    UserFolders user = new UserFolders(settings.environment());
    if (store == null) {
      return new LuceneLocation(user.data().resolve("store"), settings.doris().loadAge());
    }
    Matcher scheme = URI_SCHEME.matcher(store);
    if (scheme.lookingAt()) {
      if (!scheme.group(1).equalsIgnoreCase("doris")) {
        throw ImgestException.invalid(
            "Cannot use a %s:// store. Give %s a folder, or doris://user@host:9030/db/table.",
            scheme.group(1), Setting.STORE);
      }
      DorisAddress address = DorisAddress.parse(store);
      Password password = Password.of(settings.doris(), settings.environment());
      return doris(
          address,
          new DorisClient(address.cluster(), password, settings.doris(), settings.listener()),
          settings);
    }
    if (looksLikeAnAddress(store)) {
      throw ImgestException.invalid(
          "Cannot use that %s: it looks like a mistyped address. Write"
              + " doris://user@host:9030/db/table, or ./NAME for a folder.",
          Setting.STORE);
    }
    Matcher parts = THREE_PARTS.matcher(store);
    if (parts.matches()) {
      Catalogs catalogs = new Catalogs(settings.environment());
      if (!catalogs.has(parts.group(1))) {
        throw catalogs.unknown(
            parts.group(1),
            " Three dotted parts name a catalog's table: for a folder, write ./" + store + ".");
      }
      Catalog catalog = catalogs.get(parts.group(1));
      return doris(
          catalog.table(parts.group(2), parts.group(3)),
          catalog.connect(settings.doris(), settings.environment(), settings.listener()),
          settings);
    }
    // A shell leaves the tilde alone in --store=~/index.
    return new LuceneLocation(
        store.startsWith("~/") ? user.home().resolve(store.substring(2)) : Path.of(store),
        settings.doris().loadAge());
  }

  private static StoreLocation doris(
      DorisAddress address, DorisClient client, Configuration settings) {
    return new DorisLocation(address, client, settings.stateOf(address.name()).pendingLoads());
  }
}
