package io.tidewatch.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedTimesTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-12-31T13:00+01:00[Europe/Berlin]");

    @ParameterizedTest
    @CsvSource({
        "2026-12-30, 2026-12-29T23:00:00Z",
        "2026-12-31 09:00, 2026-12-31T08:00:00Z",
        "2026-12-31 9:00, 2026-12-31T08:00:00Z",
        "2026-12-31 09:00:05 UTC, 2026-12-31T09:00:05Z",
        "2026-12-31 09:00:05 GMT+9, 2026-12-31T00:00:05Z",
        "2026-12-31 09:00:05 GMT 9, 2026-12-31T00:00:05Z",
        "2026-12-31 09:00:00 GMT+5:45, 2026-12-31T03:15:00Z",
        "2026-12-31 09:00:00 GMT-3:30, 2026-12-31T12:30:00Z",
        "2026-12-31 09:00 +01:00, 2026-12-31T08:00:00Z",
        "2026-12-31T09:00:00 02:00, 2026-12-31T07:00:00Z",
        "2026-12-31t09:00:00.123z, 2026-12-31T09:00:00.123Z",
        "1h30m, 2026-12-31T10:30:00Z",
        "1d 2h ago, 2026-12-30T10:00:00Z",
        "0s ago, 2026-12-31T12:00:00Z",
        "1.5 min, 2026-12-31T11:58:30Z",
        "2 hours, 2026-12-31T10:00:00Z",
        "now, 2026-12-31T12:00:00Z"
    })
    void whatIsPrintedOrTypedIsRead(String typed, String meant) {
        assertThat(TypedTimes.past(typed, NOW)).hasToString(meant);
    }

    @ParameterizedTest
    @CsvSource({
        "yesterday, must be a time",
        "45, must be a time",
        "1h30, must be a time",
        "3 months, must be a time",
        "2026-02-30, must be a time",
        "2026-12-31 25:00, must be a time",
        "2026-10-25 02:30, clocks in Europe/Berlin change",
        "2026-03-29 02:30, clocks in Europe/Berlin change"
    })
    void whatIsUnclearIsRefused(String typed, String error) {
        assertThatThrownBy(() -> TypedTimes.past(typed, NOW)).hasMessageContaining(error);
    }

    @Test
    void aPrintedDurationIsReadAsItWasPrinted() {
        new Random(30)
                .longs(500, 1, 4_000_000)
                .mapToObj(Duration::ofSeconds)
                .map(Durations::brief)
                .forEach(printed ->
                        assertThat(Durations.brief(Durations.parse(printed))).isEqualTo(printed));
    }

    @Test
    void aDelayCountsForward() {
        assertThat(TypedTimes.future("1h 30m", NOW)).hasToString("2026-12-31T13:30:00Z");
    }
}
