/**
 * The HTTP API and the page of {@code imgest serve}. {@code openapi.yaml} describes every route.
 */
@Internal
@NullMarked
package imgest.cli.web;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
