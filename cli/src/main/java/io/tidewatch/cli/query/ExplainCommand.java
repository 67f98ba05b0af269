package io.tidewatch.cli.query;

import io.tidewatch.cli.CommandException;
import io.tidewatch.diagnosis.Diagnoser;
import io.tidewatch.diagnosis.Logs;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.settings.Configuration;
import io.tidewatch.settings.SettingsFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description =
                "Prints a job's open alerts, diagnosis, flow and restore point, or the diagnosis of a stack trace.")
public final class ExplainCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job's name, or Flink's job id.")
    @Nullable
    String job;

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "A file with a stack trace or a log, or - for standard input. Needs no running Tidewatch.")
    @Nullable
    String trace;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A settings file, whose failure patterns then apply to --trace. Default: TIDEWATCH_CONFIG",
            defaultValue = "${env:TIDEWATCH_CONFIG}")
    @Nullable
    Path config;

    @Override
    public void run() {
        if (job != null && trace == null) {
            JobExplanation explanation = JobExplanation.fetch(api, job, cluster.id);
            print(explanation, explanation.text(Instant.now()));
        } else if (trace != null && job == null) {
            Diagnosis diagnosis = diagnoser().diagnose(Logs.failureIn(TraceFile.read(trace, System.in)));
            print(diagnosis, DiagnosisText.of(diagnosis));
        } else {
            throw new CommandException("give either a job's name or --trace FILE");
        }
    }

    /** Only the patterns are read, so that the other settings' secrets need not be in the environment. */
    private Diagnoser diagnoser() {
        if (config == null) {
            return Diagnoser.builtIn();
        }
        Map<String, String> keys = new TreeMap<>(SettingsFile.read(config));
        keys.keySet().removeIf(key -> !key.startsWith("tidewatch.diagnosis."));
        Map<String, String> environment = new TreeMap<>(System.getenv());
        environment
                .keySet()
                .removeIf(name -> name.startsWith("TIDEWATCH_") && !name.startsWith("TIDEWATCH_DIAGNOSIS_"));
        return Diagnoser.of(Configuration.of(keys, environment).settings().diagnosis());
    }
}
