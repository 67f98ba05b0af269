package io.tidewatch.settings;

import io.tidewatch.events.SettingsStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies each change of the settings file. It compares the file's text, since Kubernetes changes a link and not the
 * file, and since some file systems announce no change.
 */
public final class SettingsReloader {
    public static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    /** A file that has not changed for this long is no longer being written. */
    private static final Duration SETTLE_TIME = Duration.ofSeconds(2);

    /** What connections, logins and ports are set up from. */
    private static final Pattern NEEDS_RESTART = Pattern.compile(
            "(quarkus|kafka|mp)\\..*|tidewatch\\.((topics|hadoop|s3|access\\.oidc|archives\\.dirs)\\..*|history\\.(address|port)|archives\\.flink-config)");

    /** {@code error} is set if the file could not be read. */
    private record Reading(String text, @Nullable String error) {}

    private final Path file;
    private final UnaryOperator<Map<String, String>> complete;
    private final Map<String, String> environment;
    private final Map<String, String> atStart;
    private String applied;
    private Reading handled;
    private Reading seen;
    private Instant seenSince;
    private SettingsStatus status;

    /** Throws {@link SettingsException} for a file that cannot be read. {@code complete} adds the keys that come from elsewhere. */
    public SettingsReloader(
            Path file, UnaryOperator<Map<String, String>> complete, Map<String, String> environment, Instant now) {
        this.file = file;
        this.complete = complete;
        this.environment = environment;
        this.applied = SettingsFile.text(file);
        this.atStart = complete.apply(SettingsFile.parse(file, applied));
        this.handled = new Reading(applied, null);
        this.seen = handled;
        this.seenSince = now;
        this.status = new SettingsStatus(now, null);
    }

    public Map<String, String> keysAtStart() {
        return new TreeMap<>(atStart);
    }

    /**
     * Call it every {@link #POLL_INTERVAL}. Returns the new status if it has dealt with a change.
     *
     * @param apply gets keys that have passed the {@link OfflineCheck}. It may refuse them with a {@link SettingsException}.
     */
    public Optional<SettingsStatus> poll(Consumer<Map<String, String>> apply, Instant now) {
        Reading reading = read();
        if (!reading.equals(seen)) {
            seen = reading;
            seenSince = now;
        }
        if (seen.equals(handled) || now.isBefore(seenSince.plus(SETTLE_TIME))) {
            return Optional.empty();
        }
        handled = seen;
        try {
            Optional<String> restart = load(reading, apply);
            applied = reading.text();
            status = new SettingsStatus(
                    now,
                    restart.map(cause -> new SettingsStatus.Problem(now, cause, true))
                            .orElse(null));
        } catch (RuntimeException e) {
            // Another exception's message could quote a secret.
            String cause = e instanceof SettingsException
                    ? String.valueOf(e.getMessage())
                    : "applying them failed with " + e.getClass().getName();
            status = new SettingsStatus(status.loadedAt(), new SettingsStatus.Problem(now, cause, false));
        }
        return Optional.of(status);
    }

    private Reading read() {
        try {
            return new Reading(SettingsFile.text(file), null);
        } catch (SettingsException e) {
            return new Reading("", e.getMessage());
        }
    }

    /** Returns which keys need a restart, in words. They keep the values that they had at the start. */
    private Optional<String> load(Reading reading, Consumer<Map<String, String>> apply) {
        Map<String, String> typed = complete.apply(wholeFile(reading));
        OfflineCheck.of(typed, environment);
        List<String> restart = Stream.concat(typed.keySet().stream(), atStart.keySet().stream())
                .distinct()
                .filter(key ->
                        NEEDS_RESTART.matcher(key).matches() && !Objects.equals(typed.get(key), atStart.get(key)))
                .sorted()
                .toList();
        if (restart.isEmpty()) {
            apply.accept(typed);
            return Optional.empty();
        }
        String words = String.join(", ", restart) + (restart.size() == 1 ? " needs" : " need") + " a restart";
        Map<String, String> keys = new TreeMap<>(typed);
        restart.forEach(key -> keys.compute(key, (same, value) -> atStart.get(key)));
        try {
            OfflineCheck.of(keys, environment);
        } catch (SettingsException e) {
            throw new SettingsException(words + ", and so do the other changes. Without it, " + e.getMessage());
        }
        apply.accept(keys);
        return Optional.of(words);
    }

    /** Applying half a file would end the watch of the sources in its other half. */
    private Map<String, String> wholeFile(Reading reading) {
        if (reading.error() != null) {
            throw new SettingsException(reading.error());
        }
        Map<String, String> keys = SettingsFile.parse(file, reading.text());
        requireSettings(file, keys);
        if (looksCutOff(reading.text(), keys)) {
            throw new SettingsException(
                    file
                            + " ends in the middle of a line, and lacks a part of the earlier file. If it is whole, end it with a line break");
        }
        return keys;
    }

    private boolean looksCutOff(String text, Map<String, String> keys) {
        boolean startOfTheEarlier =
                applied.startsWith(text) && !applied.substring(text.length()).isBlank();
        boolean lostKeys = applied.endsWith("\n")
                && !keys.keySet().containsAll(SettingsFile.parse(file, applied).keySet());
        return !text.endsWith("\n") && (startOfTheEarlier || lostKeys);
    }

    /** Throws {@link SettingsException} for a file that is as good as empty. */
    public static void requireSettings(Path file, Map<String, String> keys) {
        if (keys.entrySet().stream()
                .noneMatch(key ->
                        key.getKey().startsWith("tidewatch.") && !key.getValue().isEmpty())) {
            throw new SettingsException(file + " has no key under tidewatch. It may be half written");
        }
    }

    /** {@code tidewatch up} gives its services a file of its own, and leaves here what is wrong with the user's. */
    public static Path problemFileOf(Path settings) {
        return settings.resolveSibling(settings.getFileName() + ".problem");
    }

    /** For the log. */
    public static String inWords(SettingsStatus status) {
        SettingsStatus.Problem problem = status.problem();
        return problem == null
                ? "The settings are reloaded"
                : (problem.needsRestart()
                                ? "The settings are reloaded, but "
                                : "The changed settings are not applied: ")
                        + problem.cause();
    }
}
