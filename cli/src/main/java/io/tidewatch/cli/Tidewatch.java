package io.tidewatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewatch.cli.demo.DemoCommand;
import io.tidewatch.cli.doctor.CheckCommand;
import io.tidewatch.cli.doctor.DoctorCommand;
import io.tidewatch.cli.query.AlertActionCommand;
import io.tidewatch.cli.query.AlertCommand;
import io.tidewatch.cli.query.AlertsCommand;
import io.tidewatch.cli.query.DeployingCommand;
import io.tidewatch.cli.query.ExplainCommand;
import io.tidewatch.cli.query.JobsCommand;
import io.tidewatch.cli.query.LeftoversCommand;
import io.tidewatch.cli.query.LogsCommand;
import io.tidewatch.cli.query.PreviewCommand;
import io.tidewatch.cli.query.RecoverCommand;
import io.tidewatch.cli.query.RecoveriesCommand;
import io.tidewatch.cli.query.ReportCommand;
import io.tidewatch.cli.query.ResendCommand;
import io.tidewatch.cli.query.RestorePointCommand;
import io.tidewatch.cli.query.RouteCommand;
import io.tidewatch.cli.query.RunsCommand;
import io.tidewatch.cli.query.SilenceCommand;
import io.tidewatch.cli.query.TestReceiverCommand;
import io.tidewatch.cli.query.TokensCommand;
import io.tidewatch.cli.query.WaitCommand;
import io.tidewatch.cli.up.UpCommand;
import io.tidewatch.settings.SettingsException;
import io.tidewatch.stack.StartException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "tidewatch",
        description =
                "Monitors Flink and Spark Streaming jobs, and reports why a job failed and which checkpoint to restore.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Tidewatch.Version.class,
        subcommands = {
            UpCommand.class,
            DemoCommand.class,
            JobsCommand.class,
            RunsCommand.class,
            AlertsCommand.class,
            AlertCommand.class,
            AlertActionCommand.Acknowledge.class,
            AlertActionCommand.Close.class,
            SilenceCommand.class,
            ReportCommand.class,
            RouteCommand.class,
            PreviewCommand.class,
            TestReceiverCommand.class,
            ResendCommand.class,
            ExplainCommand.class,
            LogsCommand.class,
            RestorePointCommand.class,
            RecoverCommand.class,
            RecoveriesCommand.class,
            DeployingCommand.class,
            WaitCommand.class,
            TokensCommand.class,
            LeftoversCommand.class,
            CheckCommand.class,
            DoctorCommand.class,
            CompletionCommand.class
        })
public final class Tidewatch {
    private Tidewatch() {}

    public static void main(String[] arguments) {
        // The settings library would otherwise find Kafka's Log4j, which takes 0.2 s to start.
        System.setProperty("org.jboss.logging.provider", "slf4j");
        System.exit(new CommandLine(new Tidewatch())
                // Always UTF-8: in another encoding, a printed restore path could be corrupted.
                .setOut(new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true))
                .setErr(new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true))
                .setCaseInsensitiveEnumValuesAllowed(true)
                // A job's name may start with @.
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(Tidewatch::reportUsageError)
                .setExecutionExceptionHandler(Tidewatch::reportFailure)
                .execute(arguments));
    }

    private static int reportUsageError(CommandLine.ParameterException failure, String[] arguments) {
        CommandLine command = failure.getCommandLine();
        command.getErr().println("tidewatch: " + failure.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(failure, command.getErr());
        command.getErr().println("See: " + command.getCommandSpec().qualifiedName() + " --help");
        return CommandLine.ExitCode.USAGE;
    }

    private static int reportFailure(Exception failure, CommandLine command, CommandLine.ParseResult parsed)
            throws Exception {
        if (!(failure instanceof CommandException
                || failure instanceof StartException
                || failure instanceof SettingsException)) {
            throw failure;
        }
        command.getErr().println("tidewatch: " + failure.getMessage());
        return failure instanceof SettingsException ? CommandLine.ExitCode.USAGE : CommandLine.ExitCode.SOFTWARE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"tidewatch " + Tidewatch.class.getPackage().getImplementationVersion()};
        }
    }
}
