/**
 * Spark's side of {@code imgest spark}: datasets, Iceberg tables and the Doris connector. What to
 * do with them is decided in {@code imgest.cluster}, behind {@link imgest.bridge}.
 */
@NullMarked
package imgest.spark;

import org.jspecify.annotations.NullMarked;
