/**
 * The calls to an S3 service. Only here is the AWS SDK imported, and it loads at the first call.
 */
@Internal
@NullMarked
package imgest.source.s3;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
