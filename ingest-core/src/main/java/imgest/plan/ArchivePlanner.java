package imgest.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunReport.Count;
import imgest.api.RunReport.Skipped;
import imgest.io.Sha256;
import imgest.row.Item;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Version;
import imgest.source.Opener;
import imgest.source.Versions;
import imgest.source.archive.Archive;
import imgest.state.ArchiveNotes.Note;
import imgest.state.KnownFailure;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Plans the members of archives, one archive at a time.
 *
 * <p>The store stays the truth. A note says which members an archive had at some size and time. The
 * archive stays closed only if the stored rows and the known failures are exactly those members. So
 * after a crash, or once a row has been removed, it is read again.
 */
final class ArchivePlanner {
  private final RunContext run;
  private final Verdicts verdicts;
  private final Supplier<Optional<RowReader>> store;
  private final Set<String> misfits = new HashSet<>();
  private @Nullable NavigableMap<String, KnownFailure> defects;

  /**
   * What planning an archive found.
   *
   * @param missing the members that have rows, and that the archive no longer has
   * @param whole whether it could be read to its end
   */
  record Result(long rows, Set<String> missing, boolean whole) {}

  ArchivePlanner(Verdicts verdicts, Supplier<Optional<RowReader>> store) {
    this.run = verdicts.run();
    this.verdicts = verdicts;
    this.store = store;
  }

  /**
   * Takes the rows that are thought to be of files, since a two-column table cannot show a member.
   */
  Result plan(Archive archive, Set<String> unmetFiles) throws InterruptedException {
    String key = archive.file().key();
    run.state().archives().addColumns(archive.columns().found());
    Plan plan = verdicts.newPlan();
    Map<String, Version> known = new HashMap<>();
    forEachRow(
        key,
        (row, version) -> {
          plan.stored(row.key(), version);
          unmetFiles.remove(row.item());
          known.put(row.item(), requireNonNullElse(version, new Version(0, 0)));
        });
    Map<String, Version> ofRows = Map.copyOf(known);
    long rows = known.size();
    Collection<KnownFailure> failures = defectsIn(key);
    failures.forEach(failure -> known.put(failure.path(), failure.version()));
    long stored =
        digest(archive)
            + known.entrySet().stream()
                .mapToLong(each -> digest(each.getKey(), each.getValue()))
                .sum();
    Optional<Note> note =
        run.state()
            .archives()
            .get(key)
            .filter(last -> last.reading().equals(archive.reading()) && last.members() == stored)
            .filter(last -> !run.options().reembed() && !run.options().retryFailed());
    if (note.isPresent()) {
      run.tally().add(Count.SCANNED, known.size());
      run.tally().add(Count.UNCHANGED, known.size() - (long) failures.size());
      failures.forEach(failure -> run.failedBefore(failure.path(), failure.reason()));
      return result(key, rows, Set.of(), note.get().fault(), false);
    }
    if (run.source().defers(archive.file())) {
      return new Result(rows, Set.of(), true);
    }
    return read(archive, new Members(plan, ofRows, known.keySet()));
  }

  /** Plans an archive's members as they are read. */
  private final class Members implements Archive.Receiver {
    final Plan plan;
    final Map<String, Version> stored;

    /** The members that have a row or a failure, until they are met. */
    final Set<String> unmet;

    long sum;
    boolean any;

    Members(Plan plan, Map<String, Version> stored, Set<String> unmet) {
      this.plan = plan;
      this.stored = stored;
      this.unmet = unmet;
    }

    @Override
    public void member(Item member, Opener content, boolean complete) throws InterruptedException {
      // Writing it again could take a caption from its row.
      Version kept = complete ? null : stored.get(member.key());
      any = true;
      sum += digest(member.key(), requireNonNullElse(kept, member.version()));
      unmet.remove(member.key());
      verdicts.apply(
          member, kept == null ? plan.decide(member, content, false) : new Plan.Unchanged());
    }

    @Override
    public void skipped(String key, Skipped kind) {
      run.skipped(key, kind);
      any |= plan.unmet().remove(key);
    }

    @Override
    public void misfit(String column) {
      if (misfits.add(column)) {
        run.warn(
            "Some sidecars have a value for %s that its column cannot hold. Those stay in the column json, where --where does not see them."
                .formatted(column));
      }
    }
  }

  private Result read(Archive archive, Members members) throws InterruptedException {
    String key = archive.file().key();
    long rows = members.stored.size();
    String fault = "";
    try {
      archive.members(members);
    } catch (Archive.Damaged e) {
      fault = e.getMessage();
    } catch (ImgestException e) {
      if (e.code() != ErrorCode.SOURCE_UNAVAILABLE) {
        throw e;
      }
      // It may be readable next time, with the same size and time, so it gets no note.
      return result(key, rows, Set.of(), e.getMessage(), true);
    }
    if (fault.isEmpty() && rows > 0 && !members.any) {
      fault = "it holds no picture, although the store has rows from it (see `imgest remove`)";
    }
    members.unmet.forEach(run.state()::forgetFailure);
    Note note = new Note(archive.reading(), digest(archive) + members.sum, fault);
    boolean isNew = !run.state().archives().get(key).equals(Optional.of(note));
    run.state().archives().put(key, note);
    return result(key, rows, fault.isEmpty() ? members.plan.unmet() : Set.of(), fault, isNew);
  }

  private Result result(
      String archive, long rows, Set<String> missing, String fault, boolean isNew) {
    if (!fault.isEmpty()) {
      run.tally().add(Count.SCANNED, 1);
      run.failed(archive, fault, isNew);
    }
    return new Result(rows, missing, fault.isEmpty());
  }

  /** Returns the members that have rows from an archive which the scan did not meet. */
  Set<String> membersOf(String archive) {
    Set<String> members = new HashSet<>();
    forEachRow(
        archive,
        (row, version) ->
            Versions.archiveOf(row.item(), version)
                .filter(archive::equals)
                .ifPresent(own -> members.add(row.item())));
    return members;
  }

  private void forEachRow(String archive, BiConsumer<Row, @Nullable Version> action) {
    RowReader reader = store.get().orElse(null);
    if (reader != null) {
      try (Cursor<Row> rows = reader.scan(KeyRange.startingWith(archive + "/"), Detail.VERSION)) {
        rows.forEach(row -> action.accept(row, run.state().versionOf(row)));
      }
    }
  }

  private Collection<KnownFailure> defectsIn(String archive) {
    if (defects == null) {
      defects = new TreeMap<>(run.state().defects(run.options()));
    }
    return defects
        .subMap(archive + "/", requireNonNull(KeyRange.startingWith(archive + "/").before()))
        .values();
  }

  /** Counts in the columns, so that an archive is read again for one that the store has gained. */
  private static long digest(Archive archive) {
    return digest("", Version.labelled(archive.columns().identity()));
  }

  private static long digest(String member, Version version) {
    return Long.parseUnsignedLong(Sha256.hex(member + "\n" + version.label()), 0, 16, 16);
  }
}
