package imgest.store;

import imgest.api.Check;
import imgest.api.Check.Status;
import imgest.api.ImgestException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs checks in order, up to the first that fails: later ones would only fail for its reason. */
public final class Checklist {
  private final Consumer<Check> report;
  private final List<String> warnings = new ArrayList<>();
  private boolean failed;

  public Checklist(Consumer<Check> report) {
    this.report = report;
  }

  /** The check returns what it found, or throws {@link ImgestException}. */
  public void check(String name, Supplier<String> check) {
    if (failed) {
      return;
    }
    warnings.clear();
    try {
      String found = check.get();
      report.accept(
          warnings.isEmpty()
              ? new Check(name, Status.OK, found)
              : new Check(name, Status.WARNING, String.join(" ", warnings)));
    } catch (ImgestException e) {
      failed = true;
      report.accept(new Check(name, Status.FAILED, e.getMessage()));
    }
  }

  /** Turns the running check into a warning, and returns the message. */
  public String warn(String message) {
    warnings.add(message);
    return message;
  }

  public boolean hasFailed() {
    return failed;
  }
}
