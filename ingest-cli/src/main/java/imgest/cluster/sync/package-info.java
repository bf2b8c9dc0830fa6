/** What {@code imgest spark sync} does: it copies an Iceberg table into a Doris table. */
@Internal
@NullMarked
package imgest.cluster.sync;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
