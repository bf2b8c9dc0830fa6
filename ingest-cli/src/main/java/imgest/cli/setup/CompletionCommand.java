package imgest.cli.setup;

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
  /** One script serves both. */
  enum Shell {
    BASH,
    ZSH
  }

  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "SHELL",
      description = "bash or zsh. It may be left out.")
  @SuppressWarnings("unused") // It is only checked.
  private Shell shell = Shell.BASH;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    out.print(AutoComplete.bash("imgest", spec.root().commandLine()));
    out.flush();
  }
}
