/**
 * How connectors read. The frontend plans a query and names its tablets; a client then opens a
 * scanner on the backend's Thrift port and fetches Arrow batches until the end.
 */
@NullMarked
package imgest.testkit.doris.scan;

import org.jspecify.annotations.NullMarked;
