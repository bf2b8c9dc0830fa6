package imgest.cli.setup;

import imgest.api.ImgestException;
import java.io.PrintWriter;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints a script that completes commands and options, in bash and in zsh.",
    footer = {
      "  source <(imgest completion)",
      "  imgest completion > /etc/bash_completion.d/imgest"
    })
public final class CompletionCommand implements Runnable {

  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "SHELL",
      description = "bash or zsh. It may be left out.")
  private String shell = "bash";

  @Override
  public void run() {
    if (!shell.matches("(?i)bash|zsh")) {
      throw ImgestException.invalid("Cannot complete for that shell. Give bash or zsh.");
    }
    PrintWriter out = spec.commandLine().getOut();
    // picocli stops the shell from completing paths for values that it does not know to be files.
    out.print(
        AutoComplete.bash("imgest", spec.root().commandLine())
            .replaceAll("(?m)^.*compopt \\+o default\\R", ""));
    out.flush();
  }
}
