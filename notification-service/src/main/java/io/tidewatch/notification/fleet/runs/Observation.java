package io.tidewatch.notification.fleet.runs;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * When we heard of a run.
 *
 * @param at by our clock
 * @param clockOffset how far the engine's clock is ahead of ours
 * @param historyEnd what ended before this time is history, and pages nobody
 */
public record Observation(Instant at, Duration clockOffset, Instant historyEnd) {
    /** Nothing can have happened after we heard of it, even where the offset is not known. */
    public Instant onOurClock(Instant engineTime) {
        return Collections.min(List.of(engineTime.minus(clockOffset), at));
    }

    /** The same, for something that had not yet happened at {@code earliest}. */
    public Instant onOurClock(Instant engineTime, Instant earliest) {
        return Collections.max(List.of(onOurClock(engineTime), earliest));
    }
}
