package io.github.snowflakeid.cli;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads the arguments, runs one command, and turns its end into an exit status. */
@Command(
    name = "snowflakeid",
    description = "Reads, makes and hides IDs, and looks after their store.",
    footer = {
      "",
      "Each setting is an option (--max-lead 2s), a property before -jar",
      "(-Dsnowflakeid.max-lead=2s) or a variable (SNOWFLAKEID_MAX_LEAD=2s).",
      "Keep SNOWFLAKEID_STORE_PASSWORD and SNOWFLAKEID_SECRET in variables."
    },
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    subcommands = {
      Decode.class,
      Next.class,
      Range.class,
      Token.class,
      Status.class,
      Raise.class,
      Repair.class,
      HelpCommand.class
    })
public final class Main {
  // Held here because the logging framework forgets a logger, and its level, that nobody holds.
  private static final Logger LIBRARY = Logger.getLogger("io.github.snowflakeid");

  final Terminal terminal;

  private Main(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Runs a command and ends the JVM. */
  public static void main(String[] arguments) {
    // Drivers may log a URL with its password, so only the library's own messages get through.
    System.setProperty("java.util.logging.SimpleFormatter.format", "snowflakeid: %5$s%n");
    Logger.getLogger("").setLevel(Level.OFF);
    LIBRARY.setLevel(Level.INFO);
    System.exit(run(Terminal.system(), arguments));
  }

  static int run(Terminal terminal, String... arguments) {
    CommandLine line = new CommandLine(new Main(terminal));
    SettingOptions.addTo(line);
    line.setExpandAtFiles(false)
        .setOut(new PrintWriter(terminal.out()))
        .setErr(terminal.err())
        .setParameterExceptionHandler((e, ignored) -> misused(e, terminal))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(e, terminal));
    return line.execute(arguments);
  }

  private static int failed(Exception e, Terminal terminal) throws Exception {
    if (e instanceof Terminal.ReaderGone) {
      return terminal.status();
    }
    if (e instanceof SnowflakeIdException) {
      terminal.fail(String.valueOf(e.getMessage()));
    } else if (e instanceof IOException) {
      terminal.fail("Input or output failed, so the result is incomplete: " + e.getMessage());
    } else {
      throw e;
    }
    return terminal.status();
  }

  /** Picocli's own messages repeat the arguments, any of which may be a password. */
  private static int misused(ParameterException e, Terminal terminal) {
    String problem =
        e instanceof UnmatchedArgumentException unmatched
            ? describe(unmatched)
            : String.valueOf(e.getMessage()).replaceAll("(?s)('--[\\w-]+)=.*", "$1'") + ".";
    terminal.say(problem + " See: " + e.getCommandLine().getCommandSpec().qualifiedName() + " -h");
    return ExitCode.USAGE;
  }

  private static String describe(UnmatchedArgumentException e) {
    String first = e.getUnmatched().isEmpty() ? "" : e.getUnmatched().get(0);
    if (first.startsWith("-")) {
      List<String> near = e.getSuggestions();
      return Text.show(
              first.startsWith("--")
                  ? first.split("=", 2)[0]
                  : first.replaceAll("(?s)(?<=..).+", ""))
          + " is not an option."
          + (near.isEmpty() || near.size() > 4
              ? ""
              : " Similar ones: " + String.join(", ", near) + ".");
    }
    CommandLine command = e.getCommandLine();
    return command.getSubcommands().isEmpty()
        ? "There are too many arguments. Put quotes around a value that has spaces."
        : "The command must be one of "
            + String.join(", ", command.getSubcommands().keySet())
            + ".";
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"snowflakeid " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
