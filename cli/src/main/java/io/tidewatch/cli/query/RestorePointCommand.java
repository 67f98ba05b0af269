package io.tidewatch.cli.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Json;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore-point",
        description = "Prints the path to restore a job from. If no path is safe, prints the reason and exits with 1.",
        footer = "%nExample: p=$(tidewatch restore-point orders) && flink run -s \"$p\" orders.jar")
public final class RestorePointCommand extends ApiCommand implements Callable<Integer> {
    /** A reason why a person should review the restore point before using it. */
    enum Risk {
        UNVERIFIED,
        OLDER,
        RUNNING,
        LOSS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(paramLabel = "JOB", description = "The job's name, or Flink's job id.")
    String job = "";

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Option(
            names = "--allow",
            split = ",",
            paramLabel = "KIND",
            description =
                    "Print the path despite these risks: ${COMPLETION-CANDIDATES}. Example: --allow unverified,older")
    List<Risk> allowed = new ArrayList<>();

    @Option(
            names = "--to-zeppelin",
            paramLabel = "PARAGRAPH_URL",
            description =
                    "Also write the path into this Zeppelin paragraph. Logs in with ZEPPELIN_USER and ZEPPELIN_PASSWORD.")
    @Nullable
    String paragraph;

    @Override
    public Integer call() {
        Optional<ZeppelinParagraph> zeppelin = Optional.ofNullable(paragraph).map(ZeppelinParagraph::parse);
        JsonNode answer = api.get("restore-point", Map.of("job", job, "cluster", cluster.id));
        if (api.json) {
            terminal.print(answer.toPrettyString());
        }
        RestorePoint point = Json.MAPPER.convertValue(answer, RestorePoint.class);
        if (point.path() == null) {
            throw new CommandException("there is no restore point. " + Text.oneLine(String.valueOf(point.reason())));
        }
        if (point.hidesASecret()) {
            throw new CommandException(String.valueOf(point.reason()));
        }
        Map<Risk, String> risks = risks(point);
        allowed.forEach(risks::remove);
        if (!risks.isEmpty()) {
            risks.forEach((risk, reason) -> terminal.note("tidewatch: " + risk + ": " + Text.oneLine(reason)));
            String flags = risks(point).keySet().stream().map(Risk::toString).collect(joining(","));
            terminal.note("To get " + point.path() + " anyway, add --allow " + flags);
            return CommandLine.ExitCode.SOFTWARE;
        }
        Optional.ofNullable(point.data())
                .filter(unused -> !api.json)
                .ifPresent(data -> terminal.note(Text.oneLine(data.reason())));
        String path = point.path();
        zeppelin.ifPresent(target -> terminal.note(target.setRestorePath(path, System.getenv())));
        if (!api.json) {
            terminal.print(point.path());
        }
        return CommandLine.ExitCode.OK;
    }

    private static Map<Risk, String> risks(RestorePoint point) {
        Map<Risk, String> risks = new EnumMap<>(Risk.class);
        if (point.status() != RestorePoint.Status.VERIFIED) {
            risks.put(Risk.UNVERIFIED, String.valueOf(point.reason()));
        }
        if (point.older()) {
            risks.put(Risk.OLDER, "It is not the job's last snapshot, so more work would be repeated.");
        }
        if (point.mayBeRunning()) {
            risks.put(Risk.RUNNING, "The job may still be running, and would then run twice.");
        }
        if (point.data() != null && point.data().losesRecords()) {
            risks.put(Risk.LOSS, point.data().reason());
        }
        return risks;
    }
}
