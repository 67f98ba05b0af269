package io.tidewatch.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EventTypeTest {
    static Stream<Class<?>> events() {
        return recordsOf(Event.class);
    }

    private static Stream<Class<?>> recordsOf(Class<?> type) {
        return type.isRecord()
                ? Stream.of(type)
                : Stream.of(type.getPermittedSubclasses()).flatMap(EventTypeTest::recordsOf);
    }

    @ParameterizedTest
    @MethodSource("events")
    void anEventHasOneTypeOrChoosesAmongSeveral(Class<? extends Event> event) throws NoSuchMethodException {
        List<EventType> types = Stream.of(EventType.values())
                .filter(type -> type.data() == event)
                .toList();

        if (event.getMethod("type").getDeclaringClass() == event) {
            assertThat(types).hasSizeGreaterThan(1);
        } else {
            assertThat(types).containsExactly(EventType.withData(event));
        }
    }
}
