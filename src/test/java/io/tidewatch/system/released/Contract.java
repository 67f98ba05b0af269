package io.tidewatch.system.released;

import com.fasterxml.jackson.databind.JsonNode;
import io.smallrye.config.ConfigMappings;
import io.tidewatch.events.Json;
import io.tidewatch.settings.Settings;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Stores;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** What this build offers, as lines of text. A change that only adds something keeps every line. */
final class Contract {
    static final String COMMANDS = "commands.txt";
    static final String SETTINGS = "settings-defaults.txt";

    private Contract() {}

    /** From picocli's model of the packaged command, which is not on the tests' class path. */
    static SortedSet<String> commands() throws IOException, ReflectiveOperationException {
        URL[] jar = {Stores.HOME.resolve("cli/target/tidewatch.jar").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
            SortedSet<String> lines = new TreeSet<>();
            addCommand(
                    "tidewatch",
                    loader.loadClass("picocli.CommandLine")
                            .getConstructor(Object.class)
                            .newInstance(loader.loadClass("io.tidewatch.cli.Tidewatch")),
                    lines);
            return lines;
        }
    }

    private static void addCommand(String name, Object command, SortedSet<String> lines)
            throws ReflectiveOperationException {
        lines.add(name);
        Object spec = call(command, "getCommandSpec");
        for (Object option : (List<?>) call(spec, "options")) {
            for (String flag : (String[]) call(option, "names")) {
                addArgument(name + " " + flag, option, lines);
            }
        }
        for (Object parameter : (List<?>) call(spec, "positionalParameters")) {
            addArgument(name + " parameter " + call(parameter, "index"), parameter, lines);
        }
        for (Map.Entry<?, ?> subcommand : ((Map<?, ?>) call(command, "getSubcommands")).entrySet()) {
            addCommand(name + " " + subcommand.getKey(), subcommand.getValue(), lines);
        }
    }

    private static void addArgument(String name, Object argument, SortedSet<String> lines)
            throws ReflectiveOperationException {
        lines.add(name + " takes " + call(call(argument, "arity"), "max") + " value(s)");
        if (!(Boolean) call(argument, "required")) {
            lines.add(name + " is optional");
        }
        if ((Boolean) call(argument, "isMultiValue")) {
            lines.add(name + " may be repeated");
        }
        // Other defaults come from the environment or the home directory.
        if (call(argument, "initialValue") instanceof Number number) {
            lines.add(name + " defaults to " + number);
        }
        if (call(argument, "completionCandidates") instanceof Iterable<?> choices) {
            choices.forEach(choice -> lines.add(name + " accepts " + choice));
        }
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
        return target.getClass().getMethod(method).invoke(target);
    }

    /** A key, and after it its default, if it has one. */
    static SortedSet<String> settings() throws IOException, InterruptedException {
        SortedSet<String> lines = new TreeSet<>();
        ConfigMappings.getProperties(ConfigMappings.ConfigClass.configClass(Settings.class))
                .forEach((key, property) ->
                        lines.add(property.hasDefaultValue() ? key + " = " + property.getDefaultValue() : key));

        // The mapping does not name each rule. The JSON Schema does.
        JsonNode schema = Json.read(Command.run("check", "--schema").out(), JsonNode.class);
        Map.of(
                        "tidewatch.alerts.rules.",
                        "/rules",
                        "tidewatch.alerts.overrides.*.rules.",
                        "/overrides/additionalProperties/properties/rules")
                .forEach((prefix, place) -> {
                    lines.removeIf(line -> line.startsWith(prefix));
                    JsonNode reference =
                            schema.at("/properties/tidewatch/properties/alerts/properties" + place + "/$ref");
                    addRules(prefix, schema.at(reference.asText().replace("#", "")), lines);
                });
        return lines;
    }

    private static void addRules(String prefix, JsonNode rules, SortedSet<String> lines) {
        for (Map.Entry<String, JsonNode> rule : rules.path("properties").properties()) {
            rule.getValue().path("properties").forEachEntry((key, value) -> {
                String name = prefix + rule.getKey() + "." + key;
                lines.add(
                        value.has("default")
                                ? name + " = " + value.get("default").asText()
                                : name);
            });
        }
    }
}
