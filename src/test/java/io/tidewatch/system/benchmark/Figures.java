package io.tidewatch.system.benchmark;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Durations in milliseconds, summed up. */
record Figures(List<Long> sorted) {
    static Figures of(Stream<Duration> durations) {
        return new Figures(durations.map(Duration::toMillis).sorted().toList());
    }

    long percentile(int percent) {
        return sorted.get((int) Math.ceil(sorted.size() * percent / 100.0) - 1);
    }

    @Override
    public String toString() {
        return "%d times: median %d ms, p95 %d ms, p99 %d ms, worst %d ms"
                .formatted(sorted.size(), percentile(50), percentile(95), percentile(99), percentile(100));
    }
}
