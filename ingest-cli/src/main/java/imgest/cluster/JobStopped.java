package imgest.cluster;

/** The job was stopped by a signal. */
public final class JobStopped extends RuntimeException {
  private static final long serialVersionUID = 1L;
}
