package imgest.api;

/**
 * A label that suits a row.
 *
 * @param rank 1 for the row's best label
 * @param score the cosine between the row and the label's prompt
 */
public record Label(StoredImage row, int rank, String label, double score) {}
