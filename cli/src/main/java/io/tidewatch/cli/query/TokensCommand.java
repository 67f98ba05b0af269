package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.cli.Terminal;
import io.tidewatch.events.Text;
import io.tidewatch.settings.Durations;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "tokens",
        description = "Lists each grant's tokens, and the settings with which a job uses them.",
        sortOptions = false)
public final class TokensCommand implements Runnable {
    @Parameters(paramLabel = "GRANT", arity = "0..1", description = "Only this grant.")
    String wanted = "";

    @Mixin
    Api api = new Api();

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public void run() {
        ObjectNode all = api.list("tokens", Map.of(), Integer.MAX_VALUE);
        JsonNode grants = all.withArray("items")
                .removeIf(grant ->
                        !wanted.isEmpty() && !grant.path("grant").asText().equals(wanted));
        if (grants.isEmpty() && !wanted.isEmpty()) {
            throw new CommandException("there is no grant of this name under tidewatch.grants");
        }
        if (api.json) {
            terminal.print(all.toPrettyString());
        } else if (grants.isEmpty()) {
            terminal.note("No grants. They go under tidewatch.grants in the settings file.");
        } else {
            terminal.print(table(grants).toString());
            grants.forEach(this::explain);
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

    private void explain(JsonNode grant) {
        String name = grant.path("grant").asText();
        if (grant.hasNonNull("cause")) {
            terminal.print("\nGrant " + name + " is failing: "
                    + Text.oneLine(grant.path("cause").asText()));
        }
        terminal.print(
                "\nTo use grant " + name + ", put tidewatch-flink-plugin.jar in Flink's lib directory, and submit as "
                        + grant.path("user").asText() + " with:");
        print(grant.at("/submission/flink"), "-D", "");
        terminal.print(
                "So that a JobManager can also restart on a new node, add these (Flink 1.19 and later; see docs/kerberos.md):");
        print(grant.at("/submission/flinkOnNewNodes"), "-D", "");
        terminal.print("For Spark, submit with --jars tidewatch-spark-plugin.jar and:");
        print(grant.at("/submission/spark"), "", "--conf ");
    }

    private void print(JsonNode settings, String prefix, String flag) {
        settings.forEachEntry(
                (key, value) -> terminal.print("  " + flag + Text.shellWord(prefix + key + "=" + value.asText())));
    }
}
