/**
 * What the stores share. Each implements {@link imgest.store.StoreLocation} in a package of its
 * own, and passes the contract suite in {@code ingest-testkit}.
 */
@imgest.api.Internal
@NullMarked
package imgest.store;

import org.jspecify.annotations.NullMarked;
