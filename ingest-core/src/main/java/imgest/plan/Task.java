package imgest.plan;

import imgest.row.Item;

/**
 * An item that needs rows.
 *
 * @param replaces whether it has some already
 */
public record Task(Item item, boolean replaces) {}
