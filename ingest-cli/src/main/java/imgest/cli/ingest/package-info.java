/** The commands that run an ingest and report on past ones: {@code run} and {@code status}. */
@Internal
@NullMarked
package imgest.cli.ingest;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
