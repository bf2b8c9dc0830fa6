package imgest.api;

/** Where an export went and how many rows it holds. */
public record ExportReport(Location location, long rows) {}
