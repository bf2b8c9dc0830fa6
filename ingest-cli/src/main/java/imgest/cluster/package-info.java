/**
 * What Spark's ingest and its sync share: starting a session, and the names of tables. Both work
 * against the interfaces of {@link imgest.bridge}, so that no class of Spark is needed here.
 */
@Internal
@NullMarked
package imgest.cluster;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
