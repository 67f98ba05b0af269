package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;

/**
 * Tells a new run that cannot become healthy from an old one that is about to be replaced.
 *
 * @param first the job's newest run when the wait began
 */
record FailedStart(ApiClient api, JsonNode first) {
    private static final Duration YOUNG = Duration.ofMinutes(10);
    private static final String JUST_FAILED = "2m";

    /** By then a run that was submitted before the wait began is known. An application needs longer than a session's job. */
    private static final Duration SEEN_IN_A_SESSION = Duration.ofSeconds(3);

    private static final Duration SEEN_IN_AN_APPLICATION = Duration.ofSeconds(30);

    boolean is(JsonNode run, Duration waited) {
        boolean failed = run.path("state").asText().equals("FAILED") && run.hasNonNull("cause");
        if (!failed && !restartsInVain(run)) {
            return false;
        }
        if (!run.path("id").equals(first.path("id")) || (failed && !first.hasNonNull("endedAt"))) {
            return true;
        }
        boolean session = run.path("cluster").equals(run.path("source"));
        return waited.compareTo(session ? SEEN_IN_A_SESSION : SEEN_IN_AN_APPLICATION) >= 0
                && run.path("durationMs").asLong() < YOUNG.toMillis()
                && (!failed || hasJustFailedAfterADeploy(run))
                && !isBeingReplaced(run);
    }

    private static boolean restartsInVain(JsonNode run) {
        return !run.hasNonNull("endedAt") && !run.at("/diagnosis/retryHelps").asBoolean(true);
    }

    /** The alert's age is by the service's clock. The run's end is by the engine's. */
    private boolean hasJustFailedAfterADeploy(JsonNode run) {
        return (!run.hasNonNull("lastCheckpoint")
                        || api.get("runs/" + ApiClient.segment(run.path("id").asText()), Map.of())
                                .hasNonNull("predecessor"))
                && !api.get(
                                "alerts",
                                Map.of("job", run.path("jobId").asText(), "rule", "job-failed", "since", JUST_FAILED))
                        .path("items")
                        .isEmpty();
    }

    private boolean isBeingReplaced(JsonNode run) {
        return api.get("recoveries", Map.of("job", run.path("jobId").asText()))
                        .path("items")
                        .valueStream()
                        .anyMatch(recovery -> recovery.path("state").asText().equals("started")
                                || (recovery.path("state").asText().equals("proposed")
                                        && recovery.hasNonNull("requestedBy")))
                || api.get("clusters", Map.of("q", run.path("cluster").asText()))
                        .path("items")
                        .valueStream()
                        .filter(cluster -> cluster.path("id").equals(run.path("cluster")))
                        .anyMatch(cluster ->
                                cluster.at("/deployment/phase").asText().matches("(?i)starting|upgrading"));
    }
}
