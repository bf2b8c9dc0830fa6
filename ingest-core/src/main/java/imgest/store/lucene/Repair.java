package imgest.store.lucene;

import static java.util.Comparator.comparingLong;

import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.store.Checklist;
import imgest.store.lucene.graph.GroupedHnswFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexFileNames;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.SegmentCommitInfo;
import org.apache.lucene.index.SegmentInfo;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.StandardDirectoryReader;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.Lock;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IORunnable;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.IOUtils;
import org.apache.lucene.util.StringHelper;
import org.apache.lucene.util.Version;

/**
 * Mends a damaged store. Intact segments stay. From the others, the rows that match their checksums
 * go into new segments. One commit then swaps those in, so a kill leaves the store as it was.
 */
record Repair(FSDirectory directory, int indexedWidth, IORunnable beforeCommit) {
  private static final Schema HASH = new Schema(List.of(Column.of(MetadataColumn.CONTENT_HASH)));
  private static final Codec CODEC = GroupedHnswFormat.codec(() -> false);

  /** Returns what was done, in a sentence. */
  @SuppressWarnings("try") // The lock is only held.
  String run(Checklist list) throws IOException {
    try (Lock unused = directory.obtainLock(IndexWriter.WRITE_LOCK_NAME)) {
      Optional<SegmentInfos> commit = undamaged(() -> SegmentInfos.readLatestCommit(directory));
      List<SegmentCommitInfo> intact = new ArrayList<>();
      List<SegmentCommitInfo> damaged = new ArrayList<>();
      for (SegmentCommitInfo segment : commit.isPresent() ? commit.get() : segmentsOnDisk()) {
        (commit.isPresent() && isIntact(segment.files()) ? intact : damaged).add(segment);
      }
      if (commit.isPresent() && damaged.isEmpty()) {
        removeAllBut(commit.get());
        return "nothing is damaged";
      }
      Map<String, String> data = commit.map(SegmentInfos::getUserData).orElse(Map.of());
      long kept = rows(replace(intact, damaged, data));
      Optional<Long> dropped = commit.map(old -> Math.max(0, rows(old) - kept));
      return list.warn(
          "The store was damaged. It kept %s rows, and dropped %s. Run the ingest again: it embeds only the files that have no row. The damaged files are in %s, which you may delete."
              .formatted(
                  kept,
                  dropped.map(String::valueOf).orElse("any that were in lost files"),
                  aside()));
    }
  }

  private static long rows(SegmentInfos commit) {
    return commit.asList().stream()
        .mapToLong(each -> each.info.maxDoc() - each.getDelCount())
        .sum();
  }

  private SegmentInfos replace(
      List<SegmentCommitInfo> intact, List<SegmentCommitInfo> damaged, Map<String, String> data)
      throws IOException {
    Path scratch = directory.getDirectory().resolve("repair");
    IOUtils.rm(scratch);
    try (FSDirectory rescued = FSDirectory.open(scratch)) {
      SegmentInfos empty = successor(List.of(directory.listAll()));
      empty.setUserData(data, false);
      empty.commit(rescued);
      try (SegmentWriter writer = new SegmentWriter(rescued, indexedWidth, Schema.NONE, () -> {})) {
        for (SegmentCommitInfo segment : damaged) {
          rescue(segment, writer);
        }
        // A row may seem live only because the note of its replacement was lost.
        for (SegmentCommitInfo segment : intact) {
          writer.delete(liveKeys(segment));
        }
        writer.commit();
      }
      SegmentInfos repaired = SegmentInfos.readLatestCommit(rescued);
      for (String file : repaired.files(false)) {
        Files.move(
            scratch.resolve(file),
            directory.getDirectory().resolve(file),
            StandardCopyOption.ATOMIC_MOVE);
      }
      repaired.addAll(intact);
      beforeCommit.run();
      repaired.commit(directory);
      removeAllBut(repaired);
      return repaired;
    } finally {
      IOUtils.rm(scratch);
    }
  }

  private Path aside() {
    return directory.getDirectory().resolve("damaged");
  }

  /**
   * Clears away the files that a commit does not use. Older commits go first, since a writer reads
   * them all. What may still hold rows is set aside for whoever wants to dig.
   */
  private void removeAllBut(SegmentInfos commit) throws IOException {
    List<String> unused = new ArrayList<>(List.of(directory.listAll()));
    unused.removeAll(commit.files(true));
    for (String file :
        unused.stream().filter(name -> name.startsWith(IndexFileNames.SEGMENTS)).toList()) {
      directory.deleteFile(file);
    }
    for (String file : unused.stream().filter(Repair::isOfASegment).toList()) {
      Files.move(
          directory.getDirectory().resolve(file),
          Files.createDirectories(aside()).resolve(file),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /**
   * Returns an empty commit that is later than all of these files, and reuses none of their names.
   */
  private static SegmentInfos successor(List<String> files) {
    SegmentInfos next = new SegmentInfos(Version.LATEST.major);
    next.counter =
        1
            + files.stream()
                .filter(Repair::isOfASegment)
                .mapToLong(Repair::segmentNumber)
                .max()
                .orElse(0);
    next.setNextWriteGeneration(
        Math.max(1, SegmentInfos.getLastCommitGeneration(files.toArray(String[]::new))));
    // An open reader follows a commit only if its version is another.
    next.version = System.currentTimeMillis();
    return next;
  }

  private static boolean isOfASegment(String file) {
    return IndexFileNames.CODEC_FILE_PATTERN.matcher(file).matches();
  }

  private static long segmentNumber(String file) {
    return Long.parseLong(IndexFileNames.parseSegmentName(file).substring(1), Character.MAX_RADIX);
  }

  /** Finds the segments, oldest first, when the commit that lists them cannot be read. */
  private List<SegmentCommitInfo> segmentsOnDisk() throws IOException {
    List<String> files = Stream.of(directory.listAll()).filter(Repair::isOfASegment).toList();
    List<SegmentCommitInfo> segments = new ArrayList<>();
    for (String file :
        files.stream()
            .filter(name -> name.endsWith(".si"))
            .sorted(comparingLong(Repair::segmentNumber))
            .toList()) {
      String name = IndexFileNames.parseSegmentName(file);
      long deletions =
          files.stream()
              .filter(other -> other.startsWith(name + "_") && other.endsWith(".liv"))
              .mapToLong(IndexFileNames::parseGeneration)
              .max()
              .orElse(-1);
      undamaged(() -> readSegment(name, file))
          .ifPresent(
              info -> segments.add(new SegmentCommitInfo(info, 0, 0, deletions, -1, -1, null)));
    }
    return segments;
  }

  private SegmentInfo readSegment(String name, String file) throws IOException {
    byte[] id = new byte[StringHelper.ID_LENGTH];
    try (IndexInput header = directory.openInput(file, IOContext.READONCE)) {
      // The id follows a magic number, the name of the file's format, and its version.
      header.readInt();
      header.readString();
      header.readInt();
      header.readBytes(id, 0, id.length);
    }
    SegmentInfo info = CODEC.segmentInfoFormat().read(directory, name, id, IOContext.READ);
    info.setCodec(CODEC);
    return info;
  }

  /** Copies a segment's rows that can be shown to be whole, less those known to be deleted. */
  private void rescue(SegmentCommitInfo segment, SegmentWriter writer) throws IOException {
    Optional<FixedBitSet> live = undamaged(() -> liveRows(segment));
    SegmentCommitInfo withDeleted = new SegmentCommitInfo(segment.info, 0, 0, -1, -1, -1, null);
    try (DirectoryReader reader = undamaged(() -> open(withDeleted)).orElse(null)) {
      boolean whole = isIntact(segment.info.files());
      for (int i = 0; reader != null && i < reader.maxDoc(); i++) {
        int document = i;
        Optional<Row> row =
            undamaged(
                () ->
                    live.map(rows -> rows.get(document)).orElse(true)
                            && (whole || RowDocument.verify(reader, document))
                        ? RowDocument.row(reader, document, indexedWidth)
                        : null);
        if (row.isPresent()) {
          writer.put(whole ? row.get() : withoutVersionIfPart(row.get()));
        }
      }
    }
  }

  /** The item of a part may have lost another, so the next run must do it again. */
  private static Row withoutVersionIfPart(Row row) {
    Schema unversioned = row.columns().schema().without(imgest.row.Version.COLUMNS).without(HASH);
    return Keys.isPart(row.key())
        ? new Row(row.key(), row.vector(), row.columns().within(unversioned))
        : row;
  }

  private List<String> liveKeys(SegmentCommitInfo segment) throws IOException {
    List<String> keys = new ArrayList<>();
    try (DirectoryReader reader = open(segment)) {
      KeyWalk rows = new KeyWalk(reader, KeyRange.ALL);
      for (int row = rows.next(); row != KeyWalk.END; row = rows.next()) {
        keys.add(RowDocument.withoutVector(reader, row).key());
      }
    }
    return keys;
  }

  private DirectoryReader open(SegmentCommitInfo segment) throws IOException {
    SegmentInfos alone = new SegmentInfos(Version.LATEST.major);
    alone.add(segment);
    return StandardDirectoryReader.open(directory, alone, null, null);
  }

  /** Reads which rows are not deleted. Lucene's own reader needs their count from the commit. */
  private FixedBitSet liveRows(SegmentCommitInfo segment) throws IOException {
    FixedBitSet live = new FixedBitSet(segment.info.maxDoc());
    live.set(0, live.length());
    if (segment.hasDeletions()) {
      String file =
          IndexFileNames.fileNameFromGeneration(segment.info.name, "liv", segment.getDelGen());
      long[] words = live.getBits();
      try (IndexInput input = directory.openInput(file, IOContext.READONCE)) {
        CodecUtil.checksumEntireFile(input);
        input.seek(input.length() - CodecUtil.footerLength() - (long) Long.BYTES * words.length);
        input.readLongs(words, 0, words.length);
      }
    }
    return live;
  }

  private boolean isIntact(Collection<String> files) throws IOException {
    return undamaged(
            () -> {
              Integrity.verifyFiles(directory, files);
              return true;
            })
        .isPresent();
  }

  /**
   * Returns what was read, or nothing if it is damaged. A file that is only out of reach is not.
   */
  private static <T> Optional<T> undamaged(IOSupplier<T> reading) throws IOException {
    try {
      return Optional.ofNullable(reading.get());
    } catch (IOException e) {
      if (!Integrity.isDamage(e)) {
        throw e;
      }
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }
}
