package imgest.cli.workflow;

import imgest.ImgestBuilder;
import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.DorisLoadOptions;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.cli.ingest.RunSummary;
import imgest.workflow.Operator;
import imgest.workflow.Workflow;
import imgest.workflow.WorkflowHost;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A command that runs steps. It takes the options of {@code run} for what no parameter covers. */
abstract class WorkflowAction extends BaseCommand {
  @Mixin private WorkflowValues values;
  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;
  @Mixin private DorisLoadOptions load;

  private @Nullable RunReport report;

  /** A flag such as --dim counts as the --set of its name, or the file would silently win. */
  Workflow withValues(Workflow workflow) {
    Workflow changed = workflow;
    for (String name : workflow.parameters()) {
      Optional<String> flag = typedValue("--" + name.replace('_', '-'));
      changed = flag.isPresent() ? changed.with(name, flag.get()) : changed;
    }
    return values.applyTo(changed);
  }

  int run(Workflow workflow, @Nullable Path input, @Nullable Path output) {
    try {
      workflow.run(new ConsoleHost(), input, output);
    } finally {
      if (report != null) {
        summarise("summary", report.summary(), RunSummary.lines(report, new RunOptions()));
        console().flush();
      }
    }
    return ExitCodes.DONE;
  }

  private final class ConsoleHost implements WorkflowHost {
    @Override
    public ImgestBuilder builder() {
      return load.applyTo(model.applyTo(store.applyTo(WorkflowAction.this.builder())));
    }

    @Override
    public Map<String, String> environment() {
      return invocation().environment();
    }

    @Override
    public Listener listener() {
      return WorkflowAction.this.listener();
    }

    @Override
    public boolean isStopping() {
      return invocation().stop().isRaised();
    }

    @Override
    public void ingested(RunReport ended) {
      console().endProgress();
      report = ended;
    }

    @Override
    public void finished(String operator, Operator.Result result) {
      Map<String, @Nullable Object> fields = Fields.of("operator", operator);
      fields.putAll(new TreeMap<>(result.fields()));
      summarise("step", fields, operator + ": " + result.words());
      console().flush();
    }
  }
}
