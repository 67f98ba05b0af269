package io.tidewatch.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Text;
import java.util.Map;
import java.util.Scanner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "recover",
        description =
                "Starts a failed job again from its restore point, as its recovery policy says. It first shows what will be run.")
public final class RecoverCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "JOB", description = "The job's name or id.")
    String job = "";

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Option(
            names = {"--yes", "-y"},
            description = "Do not ask.")
    boolean yes;

    @Override
    public void run() {
        api.logInAsOwner();
        // This goes first, because it refuses a name that could mean several jobs.
        api.get("restore-point", Map.of("job", job, "cluster", cluster.id));
        String run = api.get("runs", Map.of("job", job, "cluster", cluster.id, "limit", "1"))
                .at("/items/0/id")
                .asText();
        String route = "runs/" + ApiClient.segment(run) + "/recover";
        JsonNode plan = api.get(route, Map.of());
        if (plan.hasNonNull("refusal")) {
            throw new CommandException(Text.oneLine(plan.path("refusal").asText()));
        }
        terminal.note("Policy " + plan.path("policy").asText() + " will run this:\n  "
                + Text.oneLine(plan.path("action").asText()));
        if (plan.hasNonNull("doubts")) {
            terminal.note(Text.oneLine(plan.path("doubts").asText()));
        }
        if (!yes && !isConfirmed()) {
            throw new CommandException("nothing was started. Answer y, or give --yes.");
        }
        JsonNode recovery = api.send(
                "POST",
                route,
                Map.of(
                        "by",
                        System.getProperty("user.name"),
                        "path",
                        plan.path("path").asText()));
        print(
                recovery,
                Text.oneLine(recovery.path("state").asText() + ": "
                        + recovery.path("reason").asText()));
        terminal.note(
                "To follow it, run: tidewatch wait " + Text.shellWord(Text.oneLine(job)) + " --healthy --restored");
    }

    /** The end of the input is a no. */
    private boolean isConfirmed() {
        terminal.note("Go ahead? [y/N]");
        Scanner in = new Scanner(System.in, UTF_8);
        return in.hasNextLine() && in.nextLine().strip().matches("(?i)y(es)?");
    }
}
