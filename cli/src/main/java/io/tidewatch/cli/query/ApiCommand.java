package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.Terminal;
import io.tidewatch.events.Json;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** A command that calls the API, and prints its answer as text or, with --json, as it came. */
@Command(sortOptions = false)
abstract class ApiCommand {
    @Mixin
    ApiClient api = new ApiClient();

    @Mixin
    Terminal terminal = new Terminal();

    void print(Object answer, String text) {
        terminal.print(api.json ? Json.MAPPER.valueToTree(answer).toPrettyString() : text);
    }

    /** The text of a list is a table, or a note that it is empty. */
    void printList(JsonNode list, String ifEmpty, Function<JsonNode, Table> table) {
        if (api.json) {
            terminal.print(list.toPrettyString());
        } else if (list.path("items").isEmpty()) {
            terminal.note(ifEmpty);
        } else {
            terminal.print(table.apply(list.path("items")).toString());
            if (list.path("next").isTextual()) {
                terminal.note("There are more: raise --limit.");
            }
        }
    }
}
