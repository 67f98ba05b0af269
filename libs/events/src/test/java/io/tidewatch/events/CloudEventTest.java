package io.tidewatch.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CloudEventTest {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00.123Z");
    private static final Stamp STAMP = new Stamp(3, 7, NOON, 42);
    private static final Event EVENT = new ClusterMissed(new Cluster("c", "s", "flink", "http://jm"), "HTTP 500", NOON);
    private static final CloudEvent WIRE = CloudEvent.of(EVENT, "poller-service", UUID.randomUUID(), STAMP);

    @Test
    void readsWhatItWrites() throws Exception {
        assertThat(WIRE.headers()).containsEntry("ce_type", "io.tidewatch.cluster.missed");
        assertThat(WIRE.data()).contains("\"observedAt\":\"2026-03-01T12:00:00.123Z\"");
        assertThat(WIRE.event()).contains(EVENT);
        assertThat(WIRE.stamp()).isEqualTo(STAMP);
    }

    @Test
    void ignoresFieldsAndTypesOfALaterRelease() throws Exception {
        assertThat(new CloudEvent(WIRE.headers(), "{\"new\":1," + WIRE.data().substring(1)).event())
                .contains(EVENT);
        assertThat(new CloudEvent(Map.of("ce_type", "io.tidewatch.moon.risen"), "?").event())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "{}", "[1]", "not json", "{\"cluster\":{},\"cause\":\"x\"}"})
    void refusesDataOfTheWrongShape(String data) {
        assertThatThrownBy(new CloudEvent(WIRE.headers(), data)::event).isInstanceOf(UnreadableEventException.class);
    }

    @Test
    void refusesATimeThatTheDatabaseCannotHold() {
        CloudEvent far = new CloudEvent(WIRE.headers(), WIRE.data().replace("2026-", "+999999-"));
        assertThatThrownBy(far::event).hasMessageContaining("observedAt");
    }

    @ParameterizedTest
    @CsvSource({
        "7, 0, 43, false",
        "7, 0, 42, true",
        "6, -60, 99, true",
        // Generations started again after a long outage.
        "1, 60, 0, false",
        // The new owner's clock is behind.
        "8, -60, 0, false"
    })
    void aStampIsOutdatedOnlyIfNothingAboutItIsNewer(int generation, int seconds, int sequence, boolean outdated) {
        assertThat(new Stamp(3, generation, NOON.plusSeconds(seconds), sequence).isOutdatedBy(STAMP))
                .isEqualTo(outdated);
    }

    @ParameterizedTest
    @EnumSource
    void refusesEmptyDataOfEveryType(EventType type) {
        assertThatThrownBy(new CloudEvent(Map.of("ce_type", type.wireName()), "{}")::event)
                .isInstanceOf(UnreadableEventException.class);
    }

    @Test
    void readsTimesAsTheJdkDoes() {
        new Random(1)
                .longs(10_000, 0, 253_402_000_000_000L)
                .mapToObj(Instant::ofEpochMilli)
                .forEach(time ->
                        assertThat(Json.read(Json.write(time), Instant.class)).isEqualTo(time));
        assertThat(Json.read("\"2026-03-01T13:00:00.123+01:00\"", Instant.class))
                .isEqualTo(NOON);
        CloudEvent impossible = new CloudEvent(WIRE.headers(), WIRE.data().replace("2026-03-01", "2026-02-30"));
        assertThatThrownBy(impossible::event).isInstanceOf(UnreadableEventException.class);
    }
}
