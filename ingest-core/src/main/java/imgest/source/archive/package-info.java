/** Streams the pictures of tar and zip files, with the captions and labels that lie beside them. */
@imgest.api.Internal
@NullMarked
package imgest.source.archive;

import org.jspecify.annotations.NullMarked;
