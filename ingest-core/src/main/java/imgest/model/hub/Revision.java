package imgest.model.hub;

import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Ties a branch or tag to the first commit seen for it, and knows which files that commit lacks.
 */
final class Revision {
  private final RepositoryCache cache;
  private final String name;
  private final Set<String> absent = new HashSet<>();
  private @Nullable String commit;

  Revision(RepositoryCache cache, String name) {
    this.cache = cache;
    this.name = RepositoryCache.requireRelative("revision", name);
    this.commit = Checksums.isGitId(name) ? name : null;
  }

  String name() {
    return name;
  }

  /** Returns the commit, if it can be told without the network. */
  synchronized Optional<String> commit() throws IOException {
    if (commit == null) {
      commit = cache.commitOf(name).orElse(null);
    }
    return Optional.ofNullable(commit);
  }

  /** Asks the hub about a file. One thread at a time, so that two cannot see different commits. */
  synchronized RemoteFile.Answer ask(HubClient client, String fileName) throws IOException {
    RemoteFile file = new RemoteFile(cache.repository(), commit().orElse(name), fileName);
    RemoteFile.Answer answer = client.describe(file);
    String answered = answer.commit();
    if (answered == null) {
      return answer;
    }
    if (commit == null) {
      cache.recordCommit(name, answered);
      commit = answered;
    } else if (!commit.equals(answered)) {
      throw Failures.cannot(
          file.action(),
          "%s answered with commit %s instead of %s".formatted(client.address(), answered, commit),
          Message.of(
              "Set HF_ENDPOINT to a mirror that has this commit, or give %s a local folder",
              Setting.MODEL));
    }
    return answer;
  }

  synchronized boolean isKnownAbsent(String fileName) throws IOException {
    return absent.contains(fileName)
        || commit().filter(known -> cache.isKnownAbsent(known, fileName)).isPresent();
  }

  synchronized void noteAbsent(String fileName) {
    absent.add(fileName);
    saveAbsences();
  }

  /**
   * Saves absences once the commit has a file in the cache. Until then, a bare 404 could as well
   * mean a mirror without the repository, and a marker would outlive the mistake.
   */
  synchronized void saveAbsences() {
    try {
      if (commit == null || absent.isEmpty() || !cache.hasFilesOf(commit)) {
        return;
      }
      for (String fileName : absent) {
        cache.recordAbsent(commit, fileName);
      }
      absent.clear();
    } catch (IOException e) {
      // In a read-only cache, this costs one more request on the next run.
      LoggerFactory.getLogger(Revision.class).debug("Absent files were not recorded", e);
    }
  }
}
