/**
 * Bytes to upright sRGB pixels of a requested size. A codec gives the picture as it is stored, at
 * the smallest size that still has enough detail. It is resized first, and only then turned upright
 * and converted to sRGB, which cost next to nothing on the small result.
 */
@imgest.api.Internal
@NullMarked
package imgest.media.picture;

import org.jspecify.annotations.NullMarked;
