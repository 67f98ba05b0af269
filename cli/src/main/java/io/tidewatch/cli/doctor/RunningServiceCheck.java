package io.tidewatch.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.cli.query.ApiClient;
import io.tidewatch.settings.HttpUrl;
import java.util.List;
import java.util.Map;

/** Checks that a running Tidewatch answers, that monitor-blind is not firing, and that no JobManager plugin is quiet. */
final class RunningServiceCheck {
    private RunningServiceCheck() {}

    static Check check(HttpUrl url) {
        return new Check("Tidewatch", () -> {
            JsonNode blind = ApiClient.at(url)
                    .get("alerts", Map.of("state", "firing", "rule", "monitor-blind"))
                    .path("items");
            if (!blind.isEmpty()) {
                throw new CommandException(blind.path(0).path("summary").asText() + ". "
                        + blind.path(0).path("cause").asText());
            }
            return "answers at " + url.base() + ", and monitor-blind is not firing" + plugins(ApiClient.at(url));
        });
    }

    /** Empty where no cluster has the JobManager plugin. */
    private static String plugins(ApiClient api) {
        List<String> quiet = clustersWithPlugin(api, "quiet");
        if (!quiet.isEmpty()) {
            throw new CommandException("no signal arrives from the JobManager plugin of " + String.join(", ", quiet)
                    + ". The JobManager's log says why: search it for Tidewatch");
        }
        return clustersWithPlugin(api, "working").isEmpty() ? "" : ". Each JobManager plugin works";
    }

    /** An older Tidewatch ignores the filter. */
    private static List<String> clustersWithPlugin(ApiClient api, String state) {
        return api.get("clusters", Map.of("plugin", state, "state", "reachable", "limit", "10"))
                .path("items")
                .valueStream()
                .filter(cluster -> cluster.path("plugin").asText().equals(state))
                .map(cluster -> cluster.path("id").asText())
                .toList();
    }
}
