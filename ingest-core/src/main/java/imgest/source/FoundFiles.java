package imgest.source;

import imgest.row.Item;
import imgest.source.web.Fetcher;
import java.util.Collection;
import java.util.List;

/** Files of a source that have been found and filtered already, and need no scan. */
public class FoundFiles extends ForwardingSource {
  private final List<Item> files;

  public FoundFiles(Source source, List<Item> files) {
    super(source);
    this.files = files;
  }

  @Override
  public List<String> roots() {
    return List.of();
  }

  @Override
  public Collection<String> namedItems() {
    return files.stream().map(Item::key).toList();
  }

  @Override
  public int readers(int cores) {
    return files.stream().anyMatch(file -> Versions.isOfUrl(file.version()))
        ? Math.max(cores, Fetcher.REQUESTS)
        : super.readers(cores);
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    for (Item file : files) {
      visitor.item(file);
    }
  }
}
