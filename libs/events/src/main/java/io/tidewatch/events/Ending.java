package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;

/**
 * How a cluster ended, as YARN or Kubernetes reports it.
 *
 * @param vanished it is no longer listed, and the diagnostics are a poller's own words for that
 */
@RecordBuilder
public record Ending(Outcome outcome, String diagnostics, Instant at, boolean vanished) implements EndingBuilder.With {
    public enum Outcome {
        FINISHED,
        /** Through the engine. */
        CANCELED,
        /** From outside the engine. */
        KILLED,
        FAILED,
        UNKNOWN
    }

    public Ending {
        requireNonNull(outcome, "outcome");
        diagnostics = Text.trace(requireNonNull(diagnostics, "diagnostics"));
        at = Times.checked(at, "at");
    }

    public static Ending of(Outcome outcome, String diagnostics, Instant at) {
        return new Ending(outcome, diagnostics, at, false);
    }

    public static Ending unlisted(String words, Instant at) {
        return new Ending(Outcome.UNKNOWN, words, at, true);
    }
}
