/** What the commands and the HTTP API read and print alike. */
@Internal
@NullMarked
package imgest.cli.common;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
