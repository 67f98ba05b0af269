package io.tidewatch.notification.fleet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidewatch.diagnosis.Diagnoser;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Ids;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.DiagnosisSettings;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/**
 * Diagnoses each failure once, when it is first asked for. No diagnosis is stored, so a new pattern or release applies
 * to old runs too.
 */
public final class Diagnoses {
    /** About 1 KB each. */
    private static final int MAX_KEPT = 20_000;

    private final Function<Cause, Diagnosis> diagnoser;
    private final Cache<UUID, Diagnosis> recent =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_KEPT).build();

    Diagnoses(Function<Cause, Diagnosis> diagnoser) {
        this.diagnoser = diagnoser;
    }

    public static Diagnoses with(DiagnosisSettings settings) {
        return new Diagnoses(Diagnoser.of(settings)::diagnose);
    }

    public Optional<Diagnosis> of(Run run) {
        return run.failureToDiagnose().map(this::of);
    }

    public Diagnosis of(Cause cause) {
        UUID digest = Ids.of(
                cause.summary(),
                cause.trace(),
                String.valueOf(cause.task()),
                String.valueOf(cause.worker()),
                String.valueOf(cause.finding()),
                new TreeMap<>(cause.labels()));
        return recent.get(digest, unused -> diagnoser.apply(cause));
    }
}
