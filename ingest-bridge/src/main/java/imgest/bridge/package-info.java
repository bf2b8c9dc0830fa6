/**
 * The seam between imgest and a platform such as Spark, whose Jackson, Parquet, OkHttp and Protobuf
 * are other versions than imgest's.
 *
 * <p>{@link imgest.bridge.Isolation} loads imgest in a class loader that sees only the JDK. Each
 * side has its own copy of the interfaces here, so they use only the JDK's types, and {@link
 * imgest.bridge.Bridge} joins the two copies. None of this is public API.
 */
@NullMarked
package imgest.bridge;

import org.jspecify.annotations.NullMarked;
