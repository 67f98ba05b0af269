package io.tidewatch.settings;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the types of {@link Settings} cannot say. */
final class SettingsCheck {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_-]{1,100}");
    private static final Pattern SECTION = Pattern.compile(
            "kafka|quarkus|tidewatch(\\.(topics|hadoop|s3|sources|grants|restore-points|history|retention|expected|recovery|jobs|digests|archives(\\.dirs)?"
                    + "|diagnosis(\\.patterns)?"
                    + "|access(\\.(tokens|operators|limited-operators|viewers))?|alerts(\\.(rules|overrides|routes|receivers|storm|heartbeat|maintenance))?))?");

    /** Readings that are further apart say nothing of the time between them. */
    private static final Duration LONGEST_METRICS_INTERVAL = Duration.ofMinutes(5);

    /** A signal that is lost delays its alert by up to this. */
    private static final Duration LONGEST_PLUGIN_POLL_INTERVAL = Duration.ofMinutes(1);

    private final List<String> problems = new ArrayList<>();

    private final Settings settings;
    private final Set<String> unknown;

    private SettingsCheck(Settings settings, Set<String> unknown) {
        this.unknown = unknown;
        this.settings = settings;
    }

    static boolean isSection(String key) {
        return SECTION.matcher(key).matches();
    }

    /** {@code isSet} tells of the keys that are not Tidewatch's own. The values of the {@code unknown} keys are stand-ins. */
    static void check(Settings settings, Predicate<String> isSet, Set<String> unknown) {
        SettingsCheck check = new SettingsCheck(settings, unknown);
        settings.hadoop().forEach(check::profile);
        settings.s3().forEach(check::store);
        check.archives();
        settings.access()
                .tokens()
                .forEach((name, token) -> check.token(check.named("access.tokens", name), token.token()));
        check.topics(settings.topics());
        settings.sources().forEach(check::source);
        settings.grants().forEach(check::grant);
        settings.diagnosis().patterns().forEach(new FailurePatternCheck(check)::pattern);
        new LabelSettingsCheck(settings, check).run();
        new AlertSettingsCheck(settings, isSet, check).run();
        new RecoverySettingsCheck(settings, check).run();
        check.require(
                settings.metricsInterval().compareTo(LONGEST_METRICS_INTERVAL) <= 0,
                "metrics-interval",
                "must be at most 5m");

        if (!check.problems.isEmpty()) {
            throw new SettingsException(check.problems);
        }
    }

    private void topics(Settings.Topics topics) {
        require(
                topics.prefix().matches("[A-Za-z0-9._-]{1,200}"),
                "topics.prefix",
                "may hold only letters, digits, dots, dashes and underscores");
        require(topics.partitions() > 0, "topics.partitions", "must be at least 1");
        require(topics.replicas().orElse((short) 1) > 0, "topics.replicas", "must be at least 1");
    }

    private void token(String key, String token) {
        require(
                token.matches("[!-~]{16,}"),
                key + ".token",
                "needs 16 characters or more, and no spaces. Make one with: openssl rand -hex 24");
    }

    private void profile(String name, HadoopSettings profile) {
        String key = named("hadoop", name);
        require(profile.keytab().isEmpty() || profile.principal().isPresent(), key + ".keytab", "needs .principal");
    }

    private void store(String name, S3Settings store) {
        String key = named("s3", name);
        require(
                store.accessKey().isPresent() == store.secretKey().isPresent(),
                key + ".access-key",
                "and .secret-key go together");
        require(
                store.buckets().stream().allMatch(bucket -> bucket.matches("[\\w.-]+")),
                key + ".buckets",
                "must be bare names, without s3://");
    }

    private void profileName(String key, Optional<String> name) {
        require(
                name.map(settings.hadoop()::containsKey).orElse(true),
                key + ".hadoop",
                "names no profile under tidewatch.hadoop");
    }

    private void oneProfile(String key, Optional<String> name) {
        require(
                name.isPresent() || settings.hadoop().size() <= 1,
                key + ".hadoop",
                "must say which of the profiles to use");
    }

    private void grant(String name, GrantSettings grant) {
        String key = named("grants", name);
        profileName(key, grant.hadoop());
        oneProfile(key, grant.hadoop());
        require(grant.user().matches("[^\\s/@]+"), key + ".user", "must be a short name, without a realm");
        require(
                grant.file().scheme().equals("hdfs") && !grant.file().name().isEmpty(),
                key + ".file",
                "must be a file on hdfs:");
        require(
                grant.filesystems().orElse(List.of()).stream()
                        .allMatch(root -> root.scheme().equals("hdfs")),
                key + ".filesystems",
                "must be on hdfs:");
        require(
                settings.grants().values().stream()
                                .filter(other -> other.file().equals(grant.file())
                                        && other.hadoop().equals(grant.hadoop()))
                                .count()
                        == 1,
                key + ".file",
                "is another grant's too");
        grant.hive().ifPresent(hive -> {
            require(
                    hive.uris().stream()
                            .allMatch(uri -> uri.scheme().equals("thrift")
                                    && uri.authority().matches("[\\w.-]+:\\d{1,5}")),
                    key + ".hive.uris",
                    "must be like thrift://metastore:9083");
            require(
                    hive.principal().matches("[^\\s/@]+/[^\\s/@]+(@[^\\s/@]+)?"),
                    key + ".hive.principal",
                    "must be like hive/_HOST@EXAMPLE.COM");
        });
    }

    private void archives() {
        settings.archives().dirs().forEach((name, directory) -> {
            String key = named("archives.dirs", name);
            if (directory.uri().isOnS3()) {
                require(
                        settings.s3().values().stream()
                                .flatMap(store -> store.buckets().stream())
                                .anyMatch(directory.uri().authority()::equals),
                        key + ".uri",
                        "is in a bucket that is not under tidewatch.s3");
            } else {
                readable(key + ".uri", directory.uri());
            }
            profileName(key, directory.hadoop());
            if (!directory.uri().isLocal() && !directory.uri().isOnS3()) {
                oneProfile(key, directory.hadoop());
            }
            require(
                    directory.source().map(settings.sources()::containsKey).orElse(true),
                    key + ".source",
                    "names no source under tidewatch.sources");
        });
        settings.restorePoints()
                .filesystems()
                .orElse(List.of())
                .forEach(root -> readable("restore-points.filesystems", root));
        require(settings.archives().retainedJobs().orElse(1) > 0, "archives.retained-jobs", "must be at least 1");
        require(
                settings.archives().retainedApplications().orElse(1) > 0,
                "archives.retained-applications",
                "must be at least 1");
        Map.of(
                        "jobmanager",
                        settings.history().jobmanagerLogUrl(),
                        "taskmanager",
                        settings.history().taskmanagerLogUrl())
                .forEach((process, url) -> require(
                        url.map(text -> text.matches("(?i)https?://.+")).orElse(true),
                        "history." + process + "-log-url",
                        "must start with http:// or https://"));
        require(
                settings.history().port() > 0 && settings.history().port() <= 65_535,
                "history.port",
                "must be from 1 to 65535");
    }

    /** Whether a jar reads its scheme, only the archive service can tell. */
    private void readable(String key, Location location) {
        require(
                !location.isOnS3() && !location.scheme().startsWith("http"),
                key,
                "must be on hdfs: or file:, on another Hadoop file system, or in a bucket under tidewatch.s3");
    }

    private void source(String name, SourceSettings source) {
        String key = named("sources", name);
        profileName(key, source.hadoop());
        require(
                source.jobName().pattern().map(NamePattern::hasGroup).orElse(true),
                key + ".job-name.pattern",
                "needs a group around the part to keep, as in (.*)-[0-9]{8}");
        SourceSettings.Type type = source.type();
        if (type == SourceSettings.Type.YARN || type == SourceSettings.Type.KUBERNETES) {
            // Anyone can start a cluster there, and would be sent them.
            require(
                    noneOf(source.url(), source.username(), source.bearerToken()),
                    key,
                    "is of type " + type.name().toLowerCase(Locale.ROOT)
                            + ", and takes no .url, .username or .bearer-token");
        } else {
            require(source.url().isPresent(), key + ".url", "is required");
        }
        if (type == SourceSettings.Type.YARN) {
            oneProfile(key, source.hadoop());
        } else {
            SourceSettings.Filter filter = source.filter();
            require(
                    noneOf(
                            filter.users(),
                            filter.queues(),
                            filter.tags(),
                            filter.name(),
                            source.jobName().tag()),
                    key + ".filter",
                    "and .job-name.tag are for type yarn");
        }
        require(
                type == SourceSettings.Type.KUBERNETES
                        || noneOf(source.namespaces(), source.selector(), source.kubeconfig(), source.urlPattern()),
                key + ".namespaces,",
                ".selector, .kubeconfig and .url-pattern are for type kubernetes");
        source.urlPattern().ifPresent(pattern -> urlPattern(key + ".url-pattern", pattern));
        require(
                source.username().isPresent() == source.password().isPresent(),
                key + ".username",
                "and .password go together");
        require(
                Stream.of(source.username(), source.bearerToken(), source.url().flatMap(HttpUrl::basicAuthorization))
                                .filter(Optional::isPresent)
                                .count()
                        <= 1,
                key,
                "takes only one of .username, .bearer-token and credentials in .url");
        require(
                source.bearerToken().orElse("").matches("[!-~]*"),
                key + ".bearer-token",
                "holds a character that a header cannot carry");
        source.plugin().token().ifPresent(token -> token(key + ".plugin", token));
        require(
                type != SourceSettings.Type.SPARK || source.plugin().token().isEmpty(),
                key + ".plugin",
                "is for Flink only");
        require(type != SourceSettings.Type.SPARK || !source.logs(), key + ".logs", "works for Spark only on YARN");
        require(
                source.plugin().pollInterval().compareTo(LONGEST_PLUGIN_POLL_INTERVAL) <= 0,
                key + ".plugin.poll-interval",
                "must be at most 1m");
        SourceSettings.Tls tls = source.tls();
        require(
                tls.certFile().isPresent() == tls.keyFile().isPresent(),
                key + ".tls.cert-file",
                "and .tls.key-file go together");
    }

    private void urlPattern(String key, String pattern) {
        require(pattern.contains("{name}"), key, "needs {name} in it");
        parsed(key, pattern.replace("{namespace}", "a").replace("{name}", "a"), HttpUrl::parse);
    }

    /** The JDK's client cannot address such a host. */
    void reachable(String key, Optional<HttpUrl> address) {
        require(
                address.map(url -> url.uri().getHost() != null).orElse(true),
                key + ".url",
                "needs a host name without underscores");
    }

    private static boolean noneOf(Optional<?>... values) {
        return Stream.of(values).allMatch(Optional::isEmpty);
    }

    String named(String section, String name) {
        String key = section + "." + name;
        require(NAME.matcher(name).matches(), key, "needs a name of letters, digits, dashes and underscores");
        return key;
    }

    /** Empty, with the parser's words as a problem, if it refuses the text. */
    <T> Optional<T> parsed(String key, String text, Function<String, T> parser) {
        try {
            return Optional.of(parser.apply(text));
        } catch (IllegalArgumentException e) {
            require(false, key, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** {@code key} is without "tidewatch.", and {@code problem} follows it in the message. */
    void require(boolean holds, String key, String problem) {
        if (!holds && !unknown.contains("tidewatch." + key)) {
            problems.add("tidewatch." + key + " " + problem);
        }
    }
}
