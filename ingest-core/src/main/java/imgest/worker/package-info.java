/** Does run after run over watched folders. */
@imgest.api.Internal
@NullMarked
package imgest.worker;

import org.jspecify.annotations.NullMarked;
