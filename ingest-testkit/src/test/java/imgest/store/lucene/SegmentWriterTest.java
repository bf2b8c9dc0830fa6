package imgest.store.lucene;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexOutput;
import org.junit.jupiter.api.Test;

class SegmentWriterTest {
  @Test
  void fullBuffersAreWrittenOnOtherThreadsAndACommitHoldsThemAll() throws Exception {
    CountDownLatch writtenElsewhere = new CountDownLatch(1);
    Thread own = Thread.currentThread();
    Directory directory =
        new FilterDirectory(new ByteBuffersDirectory()) {
          @Override
          public IndexOutput createOutput(String name, IOContext context) throws IOException {
            if (context.flushInfo != null && !Thread.currentThread().equals(own)) {
              writtenElsewhere.countDown();
            }
            return super.createOutput(name, context);
          }
        };
    new IndexWriter(directory, new IndexWriterConfig(null)).close();

    try (SegmentWriter writer = new SegmentWriter(directory, 2, Schema.NONE, () -> {}, 800)) {
      for (int i = 1; i <= 2000; i++) {
        writer.put(new Row("/" + i % 1500, Vectors.normalised(new float[] {1, i}), Values.NONE));
        if (i == 100) {
          // The deadline only keeps a broken build from hanging.
          assertThat(writtenElsewhere.await(1, TimeUnit.MINUTES)).isTrue();
        }
        if (i % 200 == 0) {
          writer.commit();
          try (DirectoryReader reader = DirectoryReader.open(directory)) {
            assertThat(reader.numDocs()).isEqualTo(Math.min(i, 1500));
          }
        }
      }
    }
  }
}
