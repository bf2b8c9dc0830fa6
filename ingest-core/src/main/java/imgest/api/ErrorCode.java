package imgest.api;

/** What kind of thing went wrong. Later releases may add codes. */
public enum ErrorCode {
  /** An option or argument cannot be used as given. */
  INVALID_ARGUMENT,
  /** A folder or file cannot be listed or read. */
  SOURCE_UNAVAILABLE,
  /** The service that holds the files does not answer, so that no file can be read. */
  SOURCE_LOST,
  /** A web server says that it has no such file, or will not give it. */
  SOURCE_REFUSED,
  /** A web server does not answer, or is overloaded. Other servers may be fine. */
  HOST_UNAVAILABLE,
  /** A file was read, but is not a picture that imgest can decode. */
  BAD_IMAGE,
  /** A picture is over the limit on pixels, or needs more memory than this process has. */
  IMAGE_TOO_LARGE,
  /** A model's files cannot be found or downloaded. */
  MODEL_UNAVAILABLE,
  /** A model's files are there, but imgest cannot run them or do with them what was asked. */
  MODEL_UNSUPPORTED,
  /** There is no store at the location. */
  STORE_NOT_FOUND,
  /** The store cannot be reached, read or written; trying later may work. */
  STORE_UNAVAILABLE,
  /** The store refused the request, and would refuse it again. */
  STORE_REFUSED,
  /** Another run is writing to the store. */
  STORE_BUSY,
  /** The model or width does not fit the vectors that the store holds. */
  SPACE_MISMATCH,
  /** The state folder cannot be used. */
  STATE_UNAVAILABLE,
  /** A catalog's file cannot be read or written. */
  CATALOG_UNAVAILABLE,
  /** The export cannot be written. */
  EXPORT_FAILED,
  /** A server cannot listen where it was told to. */
  PORT_UNAVAILABLE,
  /** Spark or Flink failed, or could not be started. */
  PLATFORM_FAILED,
  /** A step of a workflow ran, and did not do its job. */
  STEP_FAILED,
  /** The calling thread was interrupted. */
  INTERRUPTED
}
