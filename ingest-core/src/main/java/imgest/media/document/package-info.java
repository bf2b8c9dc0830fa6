/** Turns PDF and office files into pages, each with its picture and its text. */
@imgest.api.Internal
@NullMarked
package imgest.media.document;

import org.jspecify.annotations.NullMarked;
