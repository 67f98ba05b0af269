package io.tidewatch.notification.web.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewatch.events.EventType;
import io.tidewatch.events.Json;
import io.tidewatch.events.Topic;
import io.tidewatch.notification.web.LabelFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventBatchTest {
    private static final Partition EAST = new Partition(Topic.JOBS, 0);
    private static final Partition WEST = new Partition(Topic.JOBS, 1);
    private static final EventFilter ALL =
            new EventFilter(EventFilter.types(List.of()), null, null, null, LabelFilter.NONE);

    private static EventBatch batch(Partition partition, long from, long to) {
        return new EventBatch(
                partition,
                from,
                to,
                LongStream.range(from, to)
                        .mapToObj(offset -> new EventBatch.Item(
                                offset,
                                EventType.JOB_CHANGED,
                                Json.MAPPER.valueToTree(Map.of("job", Map.of("name", "n" + offset % 2))),
                                partition.number() + "@" + offset,
                                () -> List.of(Map.of("team", "t" + offset % 2))))
                        .toList());
    }

    private static List<String> lines(EventBatch.Output output, String field) {
        return output.text()
                .toString()
                .lines()
                .filter(line -> line.startsWith(field))
                .map(line -> line.substring(field.length()))
                .toList();
    }

    @Test
    void stretchesInAnyOrderGiveEachEventOnceAndInOrder() {
        Random random = new Random(1);
        Offsets offsets = Offsets.decode("jobs:0.0");
        List<String> seen = new ArrayList<>();
        while (offsets.at(EAST) < 200) {
            int from = random.nextInt(200);
            EventBatch.Output output = EventBatch.output(
                    List.of(batch(EAST, from, Math.min(200, from + random.nextInt(30)))), ALL, offsets);
            seen.addAll(lines(output, "data: "));
            offsets = output.after();
        }
        assertThat(seen)
                .isEqualTo(IntStream.range(0, 200)
                        .mapToObj(offset -> "0@" + offset)
                        .toList());
    }

    @Test
    void anIdNamesWhatFollowsItsEventAndTheFilterDoesNotHoldItBack() {
        EventBatch.Output output = EventBatch.output(
                List.of(batch(EAST, 0, 2), batch(WEST, 34, 38)),
                new EventFilter(ALL.types(), null, null, "n0", LabelFilter.NONE),
                Offsets.decode("jobs:0.z"));
        assertThat(lines(output, "data: ")).containsExactly("0@0", "1@36");
        assertThat(lines(output, "id: ")).containsExactly("jobs:1.z", "jobs:2.11");
        assertThat(output.after().encode()).isEqualTo("jobs:2.12");
    }

    @ParameterizedTest
    @CsvSource({
        "jobs:5.0~alerts:1,jobs:5.0~alerts:1",
        "jobs:5,jobs:5.0~alerts:7",
        "jobs:2.0,",
        "jobs:a.0,",
        "tokens:3,jobs:9.9~alerts:7"
    })
    void resumesOnlyWhereNothingIsMissing(String id, String resumed) {
        assertThat(Offsets.decode(id)
                        .within(Offsets.decode("jobs:3.0~alerts:0"), Offsets.decode("jobs:9.9~alerts:7"))
                        .map(Offsets::encode))
                .isEqualTo(Optional.ofNullable(resumed));
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", "jobs:", "jobs:-1", "jobs:1..2", "moon:1", "jobs:zzzzzzzzzzzzzzzz", "jobs:1~"})
    void aForeignIdIsRefused(String id) {
        assertThatThrownBy(() -> Offsets.decode(id)).hasMessageContaining("Last-Event-ID");
    }

    @Test
    void aTypeMayLackItsPrefixAndItsVerb() {
        assertThat(EventFilter.types(List.of("alert, io.tidewatch.job.changed")))
                .containsOnly(EventType.ALERT_FIRED, EventType.ALERT_RESOLVED, EventType.JOB_CHANGED);
        assertThatThrownBy(() -> EventFilter.types(List.of("ale"))).hasMessageContaining("type must be");
    }
}
