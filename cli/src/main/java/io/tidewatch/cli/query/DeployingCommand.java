package io.tidewatch.cli.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Loss;
import io.tidewatch.events.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "deploying",
        description =
                "Announces a deploy. It holds back job-stopped, job-missing and automatic recovery. A failure still pages.",
        footer = "%nExample: tidewatch deploying orders --for 30m --accept no-state")
public final class DeployingCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "JOB", description = "The job's name, or Flink's job id.")
    String job = "";

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Option(
            names = "--for",
            paramLabel = "DURATION",
            description =
                    "How long it lasts, unless the new run completes a checkpoint before. Default: ${DEFAULT-VALUE}")
    String duration = "30m";

    @Option(
            names = "--accept",
            split = ",",
            paramLabel = "LOSS",
            description = "What the new run may lose without an alert: ${COMPLETION-CANDIDATES}.")
    List<Loss> accepted = new ArrayList<>();

    @Override
    public void run() {
        JsonNode deploy = api.send(
                "POST",
                "deploys",
                Map.of(
                        "job",
                        job,
                        "cluster",
                        cluster.id,
                        "duration",
                        duration,
                        "accept",
                        accepted,
                        "by",
                        System.getProperty("user.name")));
        String losses = deploy.path("acceptedLosses")
                .valueStream()
                .map(JsonNode::asText)
                .collect(joining(", "));
        print(
                deploy,
                Text.oneLine("Announced a deploy of %s on %s, until %s. It accepts %s."
                        .formatted(
                                deploy.path("name").asText(),
                                deploy.path("cluster").asText(),
                                TimeText.local(deploy.path("endsAt")),
                                losses.isEmpty() ? "no loss" : losses)));
    }
}
