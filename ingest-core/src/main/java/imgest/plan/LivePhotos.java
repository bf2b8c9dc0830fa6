package imgest.plan;

import imgest.media.Blob;
import imgest.media.video.LivePhoto;
import imgest.row.Item;
import imgest.source.Source;

/** Leaves out the video of a Live Photo for as long as the run takes its still. Thread-safe. */
public record LivePhotos(RunContext run) {
  /** Says whether an earlier run has found the file to be such a video. It opens no file. */
  boolean isKnownVideo(Item file) {
    return run.state().stillOf(file).filter(this::isTaken).isPresent();
  }

  /** Looks into a video that has a still of its name, and remembers a pair. */
  public boolean isVideo(Item file, Blob content) {
    for (String still : LivePhoto.stillsOf(file.key(), content.size())) {
      if (isTaken(still) && isPair(content, still)) {
        run.state().recordStill(file, still);
        return true;
      }
    }
    return false;
  }

  private boolean isPair(Blob video, String still) {
    try {
      return LivePhoto.isPair(
          video,
          () ->
              run.source()
                  .opener(still)
                  .open(run.options().maxFileBytes(), "")
                  .orElseThrow()
                  .bytes());
    } catch (RuntimeException e) {
      // Either file may be damaged or unreadable, which its own turn reports.
      return false;
    }
  }

  /** A shard does not know what the others take, and a list has no roots. */
  private boolean isTaken(String still) {
    Source source = run.source();
    return (source.covers(still)
            || source.namedItems().contains(still)
            || run.options().shard().count() > 1)
        && !source.isGone(still);
  }
}
