package imgest.source;

import imgest.row.Item;
import imgest.row.Schema;
import imgest.source.archive.Archive;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A source that is another, but for what a subclass changes. */
public abstract class ForwardingSource implements Source {
  private final Source source;

  protected ForwardingSource(Source source) {
    this.source = source;
  }

  @Override
  public List<String> roots() {
    return source.roots();
  }

  @Override
  public Collection<String> namedItems() {
    return source.namedItems();
  }

  @Override
  public boolean covers(String path) {
    return source.covers(path);
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    source.scan(visitor);
  }

  @Override
  public Opener opener(String path) {
    return source.opener(path);
  }

  @Override
  public Schema carried() {
    return source.carried();
  }

  @Override
  public Optional<Archive> asArchive(Item file) {
    return source.asArchive(file);
  }

  @Override
  public int readers(int cores) {
    return source.readers(cores);
  }

  @Override
  public boolean isGone(String path) {
    return source.isGone(path);
  }

  @Override
  public String describe(String path) {
    return source.describe(path);
  }
}
