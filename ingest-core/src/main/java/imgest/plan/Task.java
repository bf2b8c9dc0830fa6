package imgest.plan;

import imgest.row.Item;

/**
 * A file that needs a row.
 *
 * @param replaces whether it has one already
 */
public record Task(Item file, boolean replaces) {}
