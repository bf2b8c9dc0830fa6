/** What every command is built from: its base class, shared options and exit codes. */
@Internal
@NullMarked
package imgest.cli.command;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
