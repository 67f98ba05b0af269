package io.tidewatch.orders;

import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.settings.RecoverySettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Fills in the placeholders of a policy's command or jar. */
public final class RecoveryArguments {
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)[^=]*(password|passwd|secret|token|credential|[._-]key)[\\w.-]*");

    private RecoveryArguments() {}

    /** By placeholder. */
    public static Map<String, String> factsOf(RecoveryOrdered order) {
        return Map.of(
                "{path}", order.path(),
                "{job}", order.job(),
                "{job-id}", order.jobId(),
                "{new-job-id}", RecoveryOrdered.newJobId(order.id()),
                "{source}", order.cluster().source(),
                "{cluster}", order.cluster().id());
    }

    public static List<String> filled(RecoverySettings policy, RecoveryOrdered order) {
        Map<String, String> facts = factsOf(order);
        return policy.arguments().stream()
                .map(argument -> facts.getOrDefault(argument, argument))
                .toList();
    }

    /** Why the order's facts cannot be arguments. Whoever submits a job chooses its name. */
    public static Optional<String> problem(RecoverySettings policy, RecoveryOrdered order) {
        Map<String, String> facts = factsOf(order);
        return policy.arguments().stream()
                .filter(argument -> facts.getOrDefault(argument, "").matches("(?s)[-@].*"))
                .findFirst()
                .map(placeholder ->
                        "The value of " + placeholder + " starts with - or @, so it could be read as an option.");
    }

    /** The values that follow a name such as --password, or that are assigned to one. */
    public static List<String> secrets(List<String> arguments) {
        List<String> found = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            String[] pair = arguments.get(i).split("=", 2);
            if (pair.length == 2 && SECRET_NAME.matcher(pair[0]).matches()) {
                found.add(pair[1]);
            } else if (pair[0].startsWith("-") && SECRET_NAME.matcher(pair[0]).matches() && i + 1 < arguments.size()) {
                found.add(arguments.get(i + 1));
            }
        }
        return found.stream()
                .filter(value -> !value.isEmpty() && !RecoverySettings.PLACEHOLDERS.contains(value))
                .toList();
    }
}
