package io.tidewatch.poller.yarn;

import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterDiscovered;
import io.tidewatch.events.Crashes;
import io.tidewatch.events.Ending;
import io.tidewatch.hadoop.HdfsTokenIssuer;
import io.tidewatch.hadoop.YarnApplication;
import io.tidewatch.settings.SourceSettings;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Maps YARN's application reports to entries of the work list. */
record ApplicationMapper(String source, SourceSettings.Filter filter) {
    private static final String FORGOTTEN =
            "The ResourceManager no longer knows the application. It may have restarted without recovery.";

    /** Ignored, because a restarted ResourceManager briefly shows these states even for ended applications. */
    private static final Set<String> NOT_ADMITTED = Set.of("NEW", "NEW_SAVING", "SUBMITTED");

    /** Values that need an extra request, and so are looked up only once. */
    record Lookups(
            String pageUrl,
            Supplier<Optional<String>> logsUrl,
            Supplier<Optional<String>> lastCrash,
            Supplier<Optional<HdfsTokenIssuer.Lifetimes>> lifetimes) {}

    /** Empty where the list should stay as it is. */
    Optional<ClusterDiscovered> of(
            YarnApplication report, @Nullable ClusterDiscovered known, Lookups lookups, Instant now) {
        if (NOT_ADMITTED.contains(report.state())) {
            return Optional.empty();
        }
        if (!report.passes(filter)) {
            return Optional.ofNullable(known).map(entry -> entry.dropped(now));
        }
        Ending ending = ending(report);
        if (known == null
                && ending != null
                && ending.outcome() != Ending.Outcome.FAILED
                && ending.outcome() != Ending.Outcome.KILLED) {
            // It ended without a failure before it was ever polled. Its archive will record it.
            return Optional.empty();
        }
        return Optional.of(new ClusterDiscovered(
                cluster(report, known == null ? null : known.cluster(), lookups, now),
                report.containers(),
                ending,
                false,
                now));
    }

    /** For one that the ResourceManager no longer knows. */
    static ClusterDiscovered forgotten(ClusterDiscovered known, Instant now) {

        return new ClusterDiscovered(known.cluster(), 0, Ending.unlisted(FORGOTTEN, now), false, now);
    }

    private Cluster cluster(YarnApplication report, @Nullable Cluster known, Lookups lookups, Instant now) {
        Application before = known == null ? null : known.application();
        boolean sameAttempt = before != null && before.attempt() == report.attempt();
        // A ResourceManager that has just taken over does not know where a JobManager is until that has called.
        String address =
                report.address().isEmpty() && known != null && sameAttempt ? known.address() : report.address();
        String logsUrl = before != null && known != null && sameAttempt && address.equals(known.address())
                ? before.logsUrl()
                : (address.isEmpty()
                                ? Optional.<String>empty()
                                : lookups.logsUrl().get())
                        .orElse(lookups.pageUrl());
        Application.TokenLimits limits = before != null && before.tokenLimits() != null
                ? before.tokenLimits()
                : lookups.lifetimes()
                        .get()
                        .map(lives -> new Application.TokenLimits(
                                report.startedAt().plus(lives.unrenewed()),
                                report.startedAt().plus(lives.maximum())))
                        .orElse(null);
        return new Cluster(
                report.id(),
                source,
                report.engine(),
                address,
                new Application(
                        report.name(),
                        report.user(),
                        report.queue(),
                        report.tags(),
                        report.startedAt(),
                        report.attempt(),
                        report.hidden(),
                        lookups.pageUrl(),
                        logsUrl,
                        limits,
                        Crashes.after(
                                before == null ? null : before.crashes(),
                                Math.max(0, report.attempt() - 1),
                                sameAttempt || report.attempt() < 2
                                        ? null
                                        : lookups.lastCrash().get().orElse(null),
                                now)),
                null);
    }

    private static @Nullable Ending ending(YarnApplication report) {
        Ending.Outcome outcome = switch (report.state()) {
            case "KILLED" -> Ending.Outcome.KILLED;
            case "FAILED" -> Ending.Outcome.FAILED;
            // The JobManager unregistered itself, and reported the final status.
            case "FINISHED" ->
                switch (report.finalStatus()) {
                    case "SUCCEEDED" -> Ending.Outcome.FINISHED;
                    case "FAILED" -> Ending.Outcome.FAILED;
                    case "KILLED" -> Ending.Outcome.CANCELED;
                    default -> Ending.Outcome.UNKNOWN;
                };
            default -> null;
        };
        String diagnostics = report.hidden()
                ? "YARN's ACLs hide the application's diagnostics. " + YarnApplication.VIEW_RIGHTS + "."
                : report.diagnostics();
        return outcome == null ? null : Ending.of(outcome, diagnostics, report.finishedAt());
    }
}
