package io.tidewatch.cli.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.CheckpointPaths;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Durations;
import io.tidewatch.events.Json;
import io.tidewatch.events.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        description = "Waits until a job's newest run is running and has completed a checkpoint. For deploy pipelines.")
public final class WaitCommand extends ApiCommand implements Callable<Integer> {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration COMPARISON = Duration.ofSeconds(30);
    private static final int MAX_RUNS = 100;

    @Parameters(paramLabel = "JOB", description = "The job's name or id.")
    String job = "";

    @Option(names = "--healthy", description = "Wait for a running run with a checkpoint. This is also the default.")
    boolean healthy;

    @Option(
            names = "--restored",
            description =
                    "The run must also have started from the restore point of the run before it, and have lost no state and no records.")
    boolean restored;

    @Option(names = "--timeout", paramLabel = "DURATION", description = "How long to wait. Default: ${DEFAULT-VALUE}")
    String timeout = "10m";

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Override
    public Integer call() throws InterruptedException {
        if (job.isBlank()) {
            throw new CommandException("JOB is empty");
        }
        Instant began = Instant.now();
        Instant deadline = began.plus(limit());
        JsonNode run = newestRun();
        FailedStart failedStart = new FailedStart(api, run);
        while (!isHealthy(run)) {
            if (hasFailed(failedStart, run, began)) {
                throw new CommandException(describe(run));
            }
            if (Instant.now().isAfter(deadline)) {
                throw new CommandException("not healthy after " + timeout + ": " + describe(run));
            }
            Thread.sleep(INTERVAL.toMillis());
            run = newestRunOr(run);
        }
        if (restored) {
            requireRestored(run);
            requireNothingLost(run);
        }
        print(
                run,
                Text.oneLine("Run " + run.path("jobId").asText() + " on "
                        + run.path("cluster").asText() + " is healthy."));
        return CommandLine.ExitCode.OK;
    }

    private Duration limit() {
        try {
            return Durations.parse(timeout);
        } catch (IllegalArgumentException e) {
            throw new CommandException("--timeout " + e.getMessage(), e);
        }
    }

    private JsonNode newestRun() {
        JsonNode run = api.get("runs", Map.of("job", job, "cluster", cluster.id, "limit", "1"))
                .at("/items/0");
        // A fix may have been deployed under another name.
        return run.hasNonNull("endedAt")
                ? along("successor", run).reduce((earlier, later) -> later).orElse(run)
                : run;
    }

    /** The run's successors or predecessors, the nearest first. */
    private Stream<JsonNode> along(String link, JsonNode run) {
        Function<JsonNode, JsonNode> read = id -> api.get("runs/" + ApiClient.segment(id.asText()), Map.of());
        return Stream.iterate(
                        read.apply(run.path("id")),
                        Objects::nonNull,
                        known -> known.hasNonNull(link) ? read.apply(known.path(link)) : null)
                .skip(1)
                .limit(MAX_RUNS);
    }

    private static boolean hasFailed(FailedStart failedStart, JsonNode run, Instant began) {
        try {
            return failedStart.is(run, Duration.between(began, Instant.now()));
        } catch (CommandException unreachable) {
            return false;
        }
    }

    /** A restart of Tidewatch must not fail a deploy. */
    private JsonNode newestRunOr(JsonNode known) {
        try {
            return newestRun();
        } catch (CommandException e) {
            terminal.note(String.valueOf(e.getMessage()));
            return known;
        }
    }

    private static boolean isHealthy(JsonNode run) {
        return run.path("state").asText().equals("RUNNING")
                && run.path("reachable").asBoolean()
                && (run.hasNonNull("lastCheckpoint") || run.hasNonNull("streaming"));
    }

    private void requireRestored(JsonNode run) {
        JsonNode before = along("predecessor", run)
                .filter(other -> other.hasNonNull("lastSnapshot"))
                .findFirst()
                .orElseThrow(() -> new CommandException("no earlier run of this job has left a snapshot"));
        if (run.hasNonNull("streaming")) {
            requireTheSameQueryIds(before, run);
            return;
        }
        String origin = run.path("origin").asText("");
        String reported = before.at("/lastSnapshot/path").asText("");
        if (isSame(origin, reported)) {
            return;
        }
        // Storage can hold a newer checkpoint than the last that was reported.
        String found = api.get(
                        "restore-point",
                        Map.of(
                                "job",
                                before.path("jobId").asText(),
                                "cluster",
                                before.path("cluster").asText()))
                .path("path")
                .asText(reported);
        if (!isSame(origin, found)) {
            throw new CommandException(
                    Text.oneLine("the run started " + (origin.isEmpty() ? "without state" : "from " + origin)
                            + ", and the run before it left " + found));
        }
    }

    /** A Spark query keeps its id only in its checkpoint. */
    private static void requireTheSameQueryIds(JsonNode before, JsonNode run) {
        for (JsonNode earlier : before.at("/streaming/queryRuns")) {
            if (earlier.path("status").asText().equals("stopped")
                    && !run.at("/streaming/queryRuns").findValues("name").contains(earlier.path("name"))) {
                continue;
            }
            if (!run.at("/streaming/queryRuns").findValues("id").contains(earlier.path("id"))) {
                throw new CommandException(Text.oneLine(
                        "query " + earlier.path("name").asText() + " has not resumed from its checkpoint"));
            }
        }
    }

    private void requireNothingLost(JsonNode healthy) throws InterruptedException {
        String route = "runs/" + ApiClient.segment(healthy.path("id").asText());
        Instant deadline = Instant.now().plus(COMPARISON);
        JsonNode run = api.get(route, Map.of());
        while (!run.at("/restore/checked").asBoolean(true) && Instant.now().isBefore(deadline)) {
            Thread.sleep(INTERVAL.toMillis());
            run = api.get(route, Map.of());
        }
        List<String> accepted =
                run.path("acceptedLosses").valueStream().map(JsonNode::asText).toList();
        JsonNode restore = run.path("restore");
        List<String> losses = new ArrayList<>();
        if (restore.hasNonNull("loss") && !accepted.contains("lost-records")) {
            losses.add("the run lost records. " + restore.at("/loss/reason").asText());
        }
        if (!restore.path("droppedState").isEmpty() && !accepted.contains("dropped-state")) {
            losses.add("the run dropped the state of "
                    + restore.path("droppedState")
                            .valueStream()
                            .map(operator -> operator.path("name")
                                    .asText(operator.path("id").asText()))
                            .collect(joining(", "))
                    + ".");
        }
        if (!losses.isEmpty()) {
            throw new CommandException(Text.oneLine(String.join(" And ", losses)));
        }
        if (!restore.hasNonNull("droppedState")) {
            terminal.note(
                    "Whether the restore dropped state or lost records is not known: its snapshots could not be read.");
        }
    }

    private static boolean isSame(String origin, String path) {
        return !origin.isEmpty() && CheckpointPaths.isSameDirectory(origin.replaceFirst("/_metadata$", ""), path);
    }

    private static String describe(JsonNode run) {
        if (run.isMissingNode()) {
            return "no run of this job has been seen";
        }
        String state = run.path("state").asText();
        String detail = run.hasNonNull("endedAt")
                ? ""
                : !run.path("reachable").asBoolean()
                        ? ", and its cluster does not answer"
                        : state.equals("RUNNING") ? ", and has completed no checkpoint" : "";
        Diagnosis diagnosis = Json.MAPPER.convertValue(run.get("diagnosis"), Diagnosis.class);
        return Text.oneLine("run " + run.path("jobId").asText() + " is " + state + detail)
                + (diagnosis == null || run.path("survivedCause").asBoolean()
                        ? ""
                        : "\n" + DiagnosisText.of(diagnosis));
    }
}
