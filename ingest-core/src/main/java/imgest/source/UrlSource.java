package imgest.source;

import imgest.api.Location;
import imgest.api.RunReport;
import imgest.row.Item;
import java.util.List;
import java.util.Set;

/** Pictures that are named by URL, which is their key. A scan asks no server. */
record UrlSource(Set<String> namedItems, FileFilter filter, Storage storage) implements Source {
  @Override
  public List<String> roots() {
    return List.of();
  }

  @Override
  public boolean covers(String path) {
    return false;
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    for (String url : namedItems) {
      if (filter.takesUrl(url)) {
        visitor.item(new Item(url, Versions.ofUrl(url), true));
      } else {
        visitor.skipped(url, RunReport.Skipped.FILTERED);
      }
    }
  }

  @Override
  public Opener opener(String path) {
    return storage.opener(new Location.OnWeb(path));
  }

  @Override
  public boolean isGone(String path) {
    return false;
  }

  @Override
  public String describe(String path) {
    return Location.OnWeb.shown(path);
  }
}
