package io.tidewatch.spark;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.JobLabels;
import io.tidewatch.events.Setup;
import io.tidewatch.events.TokenTimes;
import io.tidewatch.replies.Reply;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reply to {@code /environment}. */
public final class Environment {
    public static final String ROUTE = "/environment";

    private Environment() {}

    /** Spark hides every value that has "token" in it, so of the plugin only its key tells. */
    public static Setup read(byte[] body) {
        Map<String, String> properties = properties(body);
        boolean logsIn = Stream.of("spark.kerberos.keytab", "spark.yarn.keytab")
                        .anyMatch(key -> !properties.getOrDefault(key, "").isBlank())
                || "ccache".equals(properties.get("spark.kerberos.renewal.credentials"));
        boolean plugin = properties.containsKey("spark.tidewatch.file") && properties.containsKey("spark.plugins");
        Setup.TokenSupply supply =
                logsIn ? Setup.TokenSupply.KEYTAB : plugin ? Setup.TokenSupply.PLUGIN : Setup.TokenSupply.RENEWED;
        return new Setup(
                false,
                supply,
                true,
                null,
                false,
                hidesOutcome(properties),
                null,
                null,
                false,
                TokenTimes.fromPlugin(properties.getOrDefault("spark.tidewatch.uncovered", "")));
    }

    /** spark-submit drops every key that does not start with "spark.", so a label's key may start with that too. */
    public static Map<String, String> labels(byte[] body) {
        return JobLabels.among(properties(body).entrySet().stream()
                .map(property -> Map.entry(property.getKey().replaceFirst("^spark\\.", ""), property.getValue())));
    }

    /** For DStreams, their checkpoint directory. For queries, the one that holds a directory for each. */
    public static @Nullable String checkpointRoot(byte[] body, boolean ofDStreams) {
        String root = properties(body)
                .getOrDefault(
                        ofDStreams ? "spark.streaming.checkpoint.directory" : "spark.sql.streaming.checkpointLocation",
                        "")
                .replaceFirst("/$", "");
        if (root.startsWith("/")) {
            return pairs(Reply.parse(body).path("hadoopProperties"))
                            .getOrDefault("fs.defaultFS", "")
                            .replaceFirst("/$", "")
                    + root;
        }
        // A relative path depends on the driver's directory, and Spark hides some values.
        return root.contains(":/") ? root : null;
    }

    private static Map<String, String> properties(byte[] body) {
        return pairs(Reply.field(Reply.parse(body), "sparkProperties", JsonNode::isArray));
    }

    private static Map<String, String> pairs(JsonNode list) {
        return list.valueStream()
                .collect(toMap(
                        pair -> pair.path(0).asText(), pair -> pair.path(1).asText(), (first, last) -> last));
    }

    /**
     * In client mode the application master reports SUCCEEDED when its driver goes away, unless it is told otherwise. A pod's
     * driver can exit with 0 after its stream has failed.
     */
    private static boolean hidesOutcome(Map<String, String> properties) {
        return properties.containsKey("spark.kubernetes.driver.pod.name")
                || (properties.getOrDefault("spark.master", "").startsWith("yarn")
                        && !"cluster".equals(properties.get("spark.submit.deployMode"))
                        && !Boolean.parseBoolean(properties.get("spark.yarn.am.clientModeTreatDisconnectAsFailed")));
    }
}
