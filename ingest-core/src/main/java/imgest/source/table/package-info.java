/** Reads CSV, TSV, JSON Lines and Parquet files, and makes items of the rows of such tables. */
@imgest.api.Internal
@NullMarked
package imgest.source.table;

import org.jspecify.annotations.NullMarked;
