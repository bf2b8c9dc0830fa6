/**
 * Workflows: a YAML file of operators, each a thin shell over {@link imgest.Imgest}.
 *
 * <p>An operator hands the next one a manifest file and nothing else, so a whole workflow and its
 * steps under a scheduler do the same.
 */
@Internal
@NullMarked
package imgest.workflow;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
