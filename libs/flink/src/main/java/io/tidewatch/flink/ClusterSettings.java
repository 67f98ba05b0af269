package io.tidewatch.flink;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Setup;
import io.tidewatch.events.TokenTimes;
import io.tidewatch.events.Uploads;
import io.tidewatch.replies.Reply;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The reply to {@code /jobmanager/config}. */
public record ClusterSettings(Map<String, String> values) {
    public static final String PATH = "/jobmanager/config";

    private static final Pattern APPLICATION_ID = Pattern.compile("application_\\d{1,19}_\\d{1,10}");

    public static ClusterSettings read(byte[] body) {
        JsonNode entries = Reply.list(body, "settings");
        return new ClusterSettings(entries.valueStream()
                .collect(toMap(
                        entry -> entry.path("key").asText(),
                        entry -> entry.path("value").asText(),
                        (first, last) -> last)));
    }

    /** Where jobs put their checkpoints, unless they say otherwise. */
    public Optional<String> checkpointRoot() {
        return firstOf("execution.checkpointing.dir", "state.checkpoints.dir", "state.backend.fs.checkpointdir")
                .map(this::withoutEntropyKey);
    }

    /** Flink has renamed many keys, and still reads the old names. */
    private Optional<String> firstOf(String... keys) {
        return Stream.of(keys).map(values::get).filter(Objects::nonNull).findFirst();
    }

    /** Flink puts random characters in the key's place for state files, and nothing for {@code _metadata}. */
    private String withoutEntropyKey(String root) {
        String key = values.getOrDefault("s3.entropy.key", "");
        int path = root.indexOf('/', root.contains("://") ? root.indexOf("://") + 3 : 0);
        int at = key.isEmpty() || path < 0 ? -1 : root.indexOf(key, path);
        return at < 0
                ? root
                : root.substring(0, path)
                        + (root.substring(path, at) + root.substring(at + key.length())).replace("//", "/");
    }

    private boolean hasFlatCheckpoints() {
        return firstOf("execution.checkpointing.create-subdir", "state.checkpoints.create-subdir")
                .filter("false"::equalsIgnoreCase)
                .isPresent();
    }

    /** Empty unless it runs on YARN, with the cluster id that Flink gives it there. */
    Optional<String> applicationId() {
        return Optional.ofNullable(values.get("high-availability.cluster-id"))
                .filter(APPLICATION_ID.asMatchPredicate());
    }

    public Setup setup(Release release) {
        boolean archives = !values.getOrDefault("jobmanager.archive.fs.dir", "").isBlank();
        return new Setup(
                "yarn-session".equals(values.get("execution.target")),
                tokenSupply(release),
                archives,
                null,
                hasFlatCheckpoints(),
                deletesItself(),
                hasPlugin() ? Setup.Plugin.QUIET : null,
                release.version(),
                isApplication() && !isHighlyAvailable(),
                TokenTimes.fromPlugin(values.getOrDefault("tidewatch.uncovered", "")));
    }

    /** Whether they name the JobManager plugin. Only its signals show that it works. */
    private boolean hasPlugin() {
        return values.getOrDefault("jobmanager.failure-enrichers", "").contains("io.tidewatch.");
    }

    private boolean isApplication() {
        return values.getOrDefault("execution.target", "").matches("embedded|.*-application");
    }

    /** In native Kubernetes application mode Flink deletes its own Service, however the job has ended. */
    private boolean deletesItself() {
        String target = values.getOrDefault("execution.target", "");
        return (target.equals("kubernetes-application")
                        || (target.equals("embedded") && values.containsKey("kubernetes.cluster-id")))
                && !"false".equalsIgnoreCase(values.get("execution.shutdown-on-application-finish"));
    }

    /** Differs at each start of a JobManager, and between a leader and its standbys. */
    public String boot() {
        return values.getOrDefault("web.tmpdir", "");
    }

    /** Only then can it have standby JobManagers. */
    public boolean isHighlyAvailable() {
        return Stream.of("high-availability.type", "high-availability")
                .anyMatch(key -> !values.getOrDefault(key, "none").equalsIgnoreCase("none"));
    }

    /** Flink makes web.tmpdir anew at each start, and keeps the jars there unless it is told otherwise. */
    public Uploads uploads(List<Uploads.Jar> jars) {
        String temporary = boot();
        Optional<String> chosen = firstOf("web.upload.dir", "jobmanager.web.upload.dir");
        return new Uploads(temporary, chosen.orElse(temporary) + "/flink-web-upload", chosen.isPresent(), jars, false);
    }

    /** Flink masks the value of every key with "token" in it, so only the keys tell. */
    private Setup.TokenSupply tokenSupply(Release release) {
        if (!values.getOrDefault("security.kerberos.login.keytab", "").isBlank()) {
            return Setup.TokenSupply.KEYTAB;
        }
        if (values.containsKey("security.delegation.token.provider.tidewatch.file") && !release.isBefore(1, 17)) {
            return Setup.TokenSupply.PLUGIN;
        }
        // Older ones always named the ResourceManager as the renewer.
        return release.isBefore(1, 16) || values.containsKey("security.kerberos.token.provider.hadoopfs.renewer")
                ? Setup.TokenSupply.RENEWED
                : Setup.TokenSupply.UNRENEWED;
    }
}
