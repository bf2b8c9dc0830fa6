package imgest.model.hub;

import imgest.api.ImgestException;
import imgest.api.settings.Message;
import java.util.Objects;
import okhttp3.Response;

/** Reads the hub's ways of saying no. Only its status and error code are ever repeated. */
final class Refusals {
  private Refusals() {}

  /** Some mirrors send no error code at all. */
  static boolean meansNoSuchFile(Response response) {
    String code = errorCode(response);
    return response.code() == 404 && (code.isEmpty() || code.equals("EntryNotFound"));
  }

  static ImgestException explain(
      RemoteFile file, Response response, String address, boolean hasToken) {
    String code = errorCode(response);
    int status = response.code();
    String tokenAdvice =
        hasToken
            ? "check that the token in HF_TOKEN or the token file is valid and may read it"
            : "set HF_TOKEN to a token that may read it";
    if (code.equals("GatedRepo")) {
      return Failures.cannot(
          file.action(),
          "the model is gated",
          "Accept its terms on its huggingface.co page, and " + tokenAdvice);
    }
    if (code.equals("RevisionNotFound")) {
      return Failures.cannot(
          file.action(),
          "the repository has no revision " + file.revision(),
          "Check the revision; if the branch was rewritten, delete the model from the cache");
    }
    // To a stranger, the hub answers 401 for a private repository and a misspelt one alike.
    if (code.equals("RepoNotFound") || status == 401 || status == 403) {
      return Failures.cannot(
          file.action(),
          (code.equals("RepoNotFound")
                  ? "%s has no such repository, or it is private (HTTP %d)"
                  : "%s denied access, or has no such repository (HTTP %d)")
              .formatted(address, status),
          "Check the name; if the model is private or gated, " + tokenAdvice);
    }
    if (status == 407) {
      return Failures.cannot(
          file.action(),
          "the proxy wants a valid user name and password",
          "Put them in the proxy variable, like http://user:password@proxy:3128");
    }
    return Failures.cannot(
        file.action(),
        "%s answered HTTP %d".formatted(address, status),
        Message.of("Try again later, %s", Failures.OTHER_SOURCES));
  }

  private static String errorCode(Response response) {
    return Objects.requireNonNullElse(response.header("X-Error-Code"), "");
  }
}
