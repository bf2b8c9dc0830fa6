package imgest.media;

import imgest.row.Values;

/**
 * One picture that an item gives, such as a frame or a page.
 *
 * @param id empty for a plain picture, and otherwise {@code name=number}, as in {@code page=3}
 * @param columns imgest's own columns that the content itself tells, such as its width
 */
public record Part(String id, Pixels picture, Values columns) {}
