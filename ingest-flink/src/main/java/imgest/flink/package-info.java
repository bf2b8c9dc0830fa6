/**
 * Flink's side of {@code imgest flink sql}, and the SQL functions. What they compute and check is
 * in {@code imgest.streaming}, behind {@link imgest.bridge}. The functions' class names are public
 * API.
 */
@NullMarked
package imgest.flink;

import org.jspecify.annotations.NullMarked;
