package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Durations;
import io.tidewatch.events.Text;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "tokens", description = "Lists each grant's tokens, and the settings that a job needs to use them.")
public final class TokensCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "GRANT", arity = "0..1", description = "Only this grant.")
    String grantName = "";

    @Override
    public void run() {
        ObjectNode all = api.list("tokens", Map.of(), Integer.MAX_VALUE);
        JsonNode grants = all.withArray("items")
                .removeIf(grant ->
                        !grantName.isEmpty() && !grant.path("grant").asText().equals(grantName));
        if (grants.isEmpty() && !grantName.isEmpty()) {
            throw new CommandException("there is no grant of this name under tidewatch.grants");
        }
        printList(all, "No grants. They go under tidewatch.grants in the settings file.", TokensCommand::table);
        if (!api.json) {
            grants.forEach(this::printInstructions);
        }
    }

    private static Table table(JsonNode grants) {
        Table table = new Table("GRANT", "USER", "STATE", "EXPIRES IN", Table.PATH);
        grants.forEach(grant -> table.add(
                grant.path("grant").asText(),
                grant.path("user").asText(),
                grant.path("state").asText(),
                grant.hasNonNull("secondsLeft")
                        ? Durations.brief(
                                Duration.ofSeconds(grant.path("secondsLeft").asLong()))
                        : "-",
                grant.path("file").asText()));
        return table;
    }

    private void printInstructions(JsonNode grant) {
        String name = grant.path("grant").asText();
        if (!grant.path("tokens").isEmpty()) {
            terminal.print("\nGrant " + name + " holds: "
                    + Text.oneLine(String.join(", ", grant.path("tokens").findValuesAsText("kind"))));
        }
        if (grant.hasNonNull("cause")) {
            terminal.print("\nGrant " + name + " is failing: "
                    + Text.oneLine(grant.path("cause").asText()));
        }
        terminal.print(
                "\nTo use grant " + name + ", put tidewatch-flink-plugin.jar in Flink's lib directory, and submit as "
                        + grant.path("user").asText() + " with:");
        printSettings(grant.at("/submission/flink"), "-D", "");
        terminal.print(
                "To let a JobManager restart on a new node too, add these settings (Flink 1.19 and later; see docs/kerberos.md):");
        printSettings(grant.at("/submission/flinkOnNewNodes"), "-D", "");
        terminal.print("For Spark, submit with --jars tidewatch-spark-plugin.jar and:");
        printSettings(grant.at("/submission/spark"), "", "--conf ");
    }

    private void printSettings(JsonNode settings, String prefix, String flag) {
        settings.forEachEntry(
                (key, value) -> terminal.print("  " + flag + Text.shellWord(prefix + key + "=" + value.asText())));
    }
}
