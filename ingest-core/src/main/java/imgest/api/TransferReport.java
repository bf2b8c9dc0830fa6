package imgest.api;

/**
 * What a copy or an import did. Each count but {@code rows} is of items, such as files.
 *
 * @param target the store that was written to, without secrets
 * @param rows the rows that were written
 * @param added the items that the target lacked
 * @param replaced the items that the target had in an older or less complete form
 * @param unchanged the items that the target had already
 * @param kept the items that differ, and were left alone because the target's may be newer
 * @param failed the items that the target could not take; the listener heard why
 * @param stopped whether it was told to stop before the end
 */
public record TransferReport(
    String target,
    long rows,
    long added,
    long replaced,
    long unchanged,
    long kept,
    long failed,
    boolean stopped) {}
