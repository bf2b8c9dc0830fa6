package imgest.workflow;

import imgest.ImgestBuilder;
import imgest.api.Listener;
import imgest.api.RunReport;
import java.util.Map;

/** What the program that runs a workflow gives its operators. */
public interface WorkflowHost {
  /** Returns the settings that a step's parameters are laid over. */
  ImgestBuilder builder();

  Map<String, String> environment();

  Listener listener();

  boolean isStopping();

  /** Hears an ingest's report, also one that fails its step. */
  void ingested(RunReport report);

  void finished(String operator, Operator.Result result);
}
