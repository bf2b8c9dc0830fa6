package imgest.store.lucene;

import static java.util.Comparator.comparingLong;

import imgest.row.Row;
import imgest.store.lucene.graph.GroupedHnswFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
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
  private static final Codec CODEC = GroupedHnswFormat.codec(() -> false);

  /** Returns what was done, in a sentence. */
  @SuppressWarnings("try") // The lock is only held.
  String run() throws IOException {
    try (Lock unused = directory.obtainLock(IndexWriter.WRITE_LOCK_NAME)) {
      Optional<SegmentInfos> commit = undamaged(() -> SegmentInfos.readLatestCommit(directory));
      List<SegmentCommitInfo> intact = new ArrayList<>();
      List<SegmentCommitInfo> damaged = new ArrayList<>();
      for (SegmentCommitInfo segment : commit.isPresent() ? commit.get() : segmentsOnDisk()) {
        (commit.isPresent() && isIntact(segment.files()) ? intact : damaged).add(segment);
      }
      if (commit.isPresent() && damaged.isEmpty()) {
        return "nothing is damaged";
      }
      long kept = rows(replace(intact, damaged));
      return "kept %s rows%s. Run the ingest again: it embeds only the files that have no row"
          .formatted(kept, commit.map(old -> " and dropped " + (rows(old) - kept)).orElse(""));
    }
  }

  private static long rows(SegmentInfos commit) {
    return commit.asList().stream()
        .mapToLong(each -> each.info.maxDoc() - each.getDelCount())
        .sum();
  }

  private SegmentInfos replace(List<SegmentCommitInfo> intact, List<SegmentCommitInfo> damaged)
      throws IOException {
    Path scratch = directory.getDirectory().resolve("repair");
    IOUtils.rm(scratch);
    List<String> oldFiles = List.of(directory.listAll());
    try (FSDirectory rescued = FSDirectory.open(scratch)) {
      successor(oldFiles).commit(rescued);
      try (SegmentWriter writer = new SegmentWriter(rescued, indexedWidth, () -> {})) {
        for (SegmentCommitInfo segment : damaged) {
          rescue(segment, writer);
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
      var inUse = repaired.files(true);
      for (String file : oldFiles) {
        if ((isOfASegment(file) || file.startsWith(IndexFileNames.SEGMENTS))
            && !inUse.contains(file)) {
          directory.deleteFile(file);
        }
      }
      return repaired;
    } finally {
      IOUtils.rm(scratch);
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

  /** Copies a segment's live rows that can be shown to be whole. */
  private void rescue(SegmentCommitInfo segment, SegmentWriter writer) throws IOException {
    Optional<FixedBitSet> live = undamaged(() -> liveRows(segment));
    SegmentInfos alone = new SegmentInfos(Version.LATEST.major);
    alone.add(new SegmentCommitInfo(segment.info, 0, 0, -1, -1, -1, null));
    try (DirectoryReader reader =
        undamaged(() -> StandardDirectoryReader.open(directory, alone, null, null)).orElse(null)) {
      boolean whole = isIntact(segment.info.files());
      for (int i = 0; reader != null && live.isPresent() && i < reader.maxDoc(); i++) {
        int document = i;
        Optional<Row> row =
            undamaged(
                () ->
                    live.get().get(document) && (whole || RowDocument.verify(reader, document))
                        ? RowDocument.row(reader, document, indexedWidth)
                        : null);
        if (row.isPresent()) {
          writer.put(row.get());
        }
      }
    }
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
