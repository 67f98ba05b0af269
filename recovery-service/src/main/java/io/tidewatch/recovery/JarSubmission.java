package io.tidewatch.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Json;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.flink.JarList;
import io.tidewatch.http.Endpoint;
import io.tidewatch.orders.RecoveryArguments;
import io.tidewatch.settings.RecoverySettings;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;

/** Runs a jar that was uploaded to the cluster. */
record JarSubmission(FlinkRest flink, RecoverySettings policy, RecoveryOrdered order) {
    Result run() {
        RecoverySettings.FlinkJar jar = policy.flinkJar().orElseThrow();
        try {
            return flink.get(JarList.PATH, JarList::read)
                    .newest(jar.name())
                    .map(id -> run(jar, id))
                    .orElseGet(() -> Result.failed(
                            "The cluster has no uploaded jar named " + jar.name() + ". Upload it again."));
        } catch (FlinkRest.NoAnswerException e) {
            return Result.failed(
                    "The cluster did not list its jars: " + e.getMessage() + ". It needs web.submit.enable.");
        }
    }

    private Result run(RecoverySettings.FlinkJar jar, String jarId) {
        Map<String, Object> request = new HashMap<>(Map.of(
                "jobId", RecoveryOrdered.newJobId(order.id()),
                "savepointPath", order.path(),
                "allowNonRestoredState", false,
                "programArgsList", RecoveryArguments.filled(policy, order)));
        jar.entryClass().ifPresent(name -> request.put("entryClass", name));
        jar.parallelism().ifPresent(parallelism -> request.put("parallelism", parallelism));
        if (order.claim()) {
            request.put("restoreMode", "CLAIM");
        }
        try {
            Endpoint.Response response =
                    flink.post("/jars/" + URLEncoder.encode(jarId, UTF_8).replace("+", "%20") + "/run", request);
            if (response.status() == 200 || flink.has(RecoveryOrdered.newJobId(order.id()))) {
                return Result.submitted("Flink has the job.");
            }
            String said = "HTTP " + response.status() + ": " + rootCause(response.body());
            // A proxy that gives up says nothing of what Flink goes on to do.
            return response.status() > 500
                    ? Result.unknown("The submission ended with " + said)
                    : Result.failed("Flink refused the job with " + said);
        } catch (FlinkRest.NoAnswerException e) {
            return Result.unknown("Flink did not answer the submission: " + e.getMessage() + ".");
        }
    }

    private static String rootCause(byte[] body) {
        String text = new String(body, UTF_8);
        try {
            return Cause.of(Json.read(text, JsonNode.class).at("/errors/0").asText(text), null)
                    .summary();
        } catch (IllegalArgumentException e) {
            return text;
        }
    }
}
