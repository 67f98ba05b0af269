package io.tidewatch.cli.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
        name = "leftovers",
        description =
                "Lists the checkpoint directories of ended runs, and which jobs still use them. It deletes nothing.")
public final class LeftoversCommand extends ApiCommand implements Runnable {
    @Override
    public void run() {
        JsonNode leftovers = api.list("leftovers", Map.of(), Integer.MAX_VALUE);
        if (api.json) {
            terminal.print(leftovers.toPrettyString());
            return;
        }
        Instant now = Instant.now();
        Table table = new Table("JOB", "SIZE", "LAST WRITTEN", "USE", Table.PATH, "USED BY");
        long unused = 0;
        for (JsonNode leftover : leftovers.path("items")) {
            unused += leftover.path("use").asText().equals("unused")
                    ? leftover.path("bytes").asLong()
                    : 0;
            table.add(
                    leftover.path("name").asText(),
                    size(leftover.path("bytes").asLong()),
                    TimeText.ago(leftover.path("modifiedAt"), now),
                    leftover.path("use").asText(),
                    leftover.path("path").asText(),
                    leftover.path("usedBy").valueStream().map(JsonNode::asText).collect(joining(", ")));
        }
        if (leftovers.path("items").isEmpty()) {
            terminal.note("No leftovers.");
        } else {
            terminal.print(table.toString());
            terminal.note(size(unused) + " is not used by any job that Tidewatch watches.");
        }
        if (leftovers.path("unchecked").asInt() > 0) {
            terminal.note("The storage of " + leftovers.path("unchecked")
                    + " runs could not be read. To see why, run: tidewatch restore-point JOB");
        }
    }

    private static String size(long bytes) {
        int unit = bytes < 1_024 ? 0 : Math.min(5, (63 - Long.numberOfLeadingZeros(bytes)) / 10);
        return unit == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %siB", bytes / Math.pow(1_024, unit), " KMGTP".charAt(unit));
    }
}
