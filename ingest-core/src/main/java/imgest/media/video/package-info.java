/**
 * Turns a video into frames with FFmpeg, which sees the bytes of that one file and nothing else.
 */
@imgest.api.Internal
@NullMarked
package imgest.media.video;

import org.jspecify.annotations.NullMarked;
