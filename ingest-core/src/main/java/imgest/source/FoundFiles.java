package imgest.source;

import imgest.api.ImageSource;
import imgest.api.SourceFile;
import java.util.Collection;
import java.util.List;

/** Files of a source that have been found and filtered already, and need no scan. */
public class FoundFiles extends ForwardingSource {
  private final List<SourceFile> files;

  public FoundFiles(ImageSource source, List<SourceFile> files) {
    super(source);
    this.files = files;
  }

  @Override
  public List<String> roots() {
    return List.of();
  }

  @Override
  public Collection<String> namedFiles() {
    return files.stream().map(SourceFile::path).toList();
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    for (SourceFile file : files) {
      visitor.image(file);
    }
  }
}
