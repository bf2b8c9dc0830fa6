package imgest.workflow;

import imgest.api.ImgestException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kind of step. Every failure is an {@link ImgestException}. */
public interface Operator {
  String name();

  List<Parameter> parameters();

  /** Returns the operator whose manifest it reads, if it reads one. */
  Optional<String> follows();

  /** Fails on what would fail the step, so that the steps before it need not run first. */
  default void checkBeforehand(StepArguments arguments, WorkflowHost host) {}

  /** Does the step, and writes its manifest. */
  Result run(StepArguments arguments, @Nullable Manifest input, Path output, WorkflowHost host);

  /** Hears that another step of its workflow has failed. */
  default void anotherFailed(StepArguments arguments, WorkflowHost host, ImgestException error) {}

  /** What a step did, as JSON fields and in words. */
  record Result(Map<String, Object> fields, String words) {}
}
