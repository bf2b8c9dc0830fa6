package imgest.testkit.doris.net;

/** The loopback ports that the frontend lists as its own. */
public record FrontendAddress(int queryPort, int httpPort) {}
