package imgest.media.video;

import static java.util.Objects.requireNonNull;

import imgest.media.Blob;
import imgest.media.BlobStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.Read_packet_Pointer_BytePointer_int;
import org.bytedeco.ffmpeg.avformat.Seek_Pointer_long_int;
import org.bytedeco.ffmpeg.avformat.Write_packet_Pointer_BytePointer_int;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Lets FFmpeg read a {@link Blob}. An error cannot pass through FFmpeg, so it is kept for
 * afterwards.
 */
final class BlobIo implements AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final Map<Long, BlobIo> OPEN = new ConcurrentHashMap<>();

  /** JavaCPP allows few instances of a callback, so all files share these two. */
  private static final Read_packet_Pointer_BytePointer_int READ =
      new Read_packet_Pointer_BytePointer_int() {
        @Override
        public int call(Pointer handle, BytePointer buffer, int length) {
          return requireNonNull(OPEN.get(handle.address())).read(buffer, length);
        }
      };

  private static final Seek_Pointer_long_int SEEK =
      new Seek_Pointer_long_int() {
        @Override
        public long call(Pointer handle, long offset, int whence) {
          return requireNonNull(OPEN.get(handle.address())).seek(offset, whence);
        }
      };

  final AVIOContext context;
  private final Pointer handle = avutil.av_malloc(1);
  private final long size;
  private final BlobStream stream;
  private final byte[] bytes = new byte[BUFFER_BYTES];
  private @Nullable Throwable failure;

  BlobIo(Blob content) {
    this.size = content.size();
    this.stream = content.stream();
    this.context =
        avformat.avio_alloc_context(
            new BytePointer(avutil.av_malloc(BUFFER_BYTES)),
            BUFFER_BYTES,
            0,
            handle,
            READ,
            (Write_packet_Pointer_BytePointer_int) null,
            SEEK);
    OPEN.put(handle.address(), this);
  }

  private int read(BytePointer buffer, int length) {
    try {
      int count = failure == null ? stream.read(bytes, 0, Math.min(length, bytes.length)) : -1;
      if (count > 0) {
        buffer.put(bytes, 0, count);
        return count;
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    return avutil.AVERROR_EOF;
  }

  /** FFmpeg asks for the size, or seeks from the start. */
  private long seek(long offset, int whence) {
    if ((whence & avformat.AVSEEK_SIZE) != 0) {
      return size;
    }
    if ((whence & ~avformat.AVSEEK_FORCE) != 0 || offset < 0) {
      return -1;
    }
    stream.seek(offset);
    return offset;
  }

  /** Throws what a read has met, which FFmpeg took for the end of the file. */
  void requireUnbroken() {
    if (failure != null) {
      throw ExceptionUtils.asRuntimeException(failure);
    }
  }

  @Override
  public void close() {
    OPEN.remove(handle.address());
    avutil.av_free(context.buffer());
    avformat.avio_context_free(context);
    avutil.av_free(handle);
  }
}
