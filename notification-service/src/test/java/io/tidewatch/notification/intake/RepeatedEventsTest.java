package io.tidewatch.notification.intake;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.JobState;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.StampedEvent;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A property test: each seed makes a history, which is then applied again with repeats and replays. */
class RepeatedEventsTest {
    private static final List<String> FLEET = List.of("source", "cluster", "job", "snapshot", "shard");

    static IntStream seeds() {
        return IntStream.range(0, 10);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void duplicatedOrReplayedEventsGiveTheSameState(int seed) {
        Random random = new Random(seed);
        Timeline once = history(random);
        List<StampedEvent> events = once.said();
        List<String> expected = dump(once, "run", "alert", "delivery");
        assertThat(once.told()).isNotEmpty();

        Timeline repeated = new Timeline();
        for (int next = 0; next < events.size(); next++) {
            List<StampedEvent> batch = new ArrayList<>(List.of(events.get(next)));
            int from = random.nextInt(next + 1);
            switch (random.nextInt(3)) {
                case 0 -> batch.add(events.get(from));
                case 1 -> batch.addAll(events.subList(from, next + 1));
                default -> batch.addAll(0, events.subList(from, next));
            }
            repeated.apply(batch, events.get(next).event().time());
        }
        repeated.apply(events, Timeline.time(1_000_000));

        assertThat(dump(repeated, "run", "alert", "delivery")).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void howEventsAreBatchedChangesNoRunAndLosesNoFailure(int seed) {
        Random random = new Random(seed);
        Timeline single = history(random);
        List<StampedEvent> events = single.said();
        List<String> expected = runsAndFailures(single);

        Timeline batched = new Timeline();
        for (int from = 0, to; from < events.size(); from = to) {
            to = Math.min(events.size(), from + 1 + random.nextInt(30));
            batched.apply(events.subList(from, to), events.get(to - 1).event().time());
        }

        assertThat(runsAndFailures(batched)).isEqualTo(expected);
    }

    private static Timeline history(Random random) {
        Timeline timeline = new Timeline();
        Map<String, Job> live = new TreeMap<>();
        int second = 0;
        for (int step = 0; step < 60; step++) {
            second += 1 + random.nextInt(40);
            timeline.at(second);
            String id = "id" + random.nextInt(4);
            Job job = live.get(id);
            switch (job == null ? 0 : 1 + random.nextInt(8)) {
                case 0 -> {
                    live.put(id, Job.running(id, "job" + random.nextInt(3), second));
                    timeline.report(live.get(id));
                }
                case 1, 2 -> {
                    live.put(id, job.checkpoint(step, second));
                    timeline.report(live.get(id));
                }
                case 3 -> timeline.report(live.remove(id).failed(random.nextBoolean() ? "Boom" : null));
                case 4 -> timeline.report(live.remove(id).in(JobState.CANCELED));
                case 5 -> live.remove(id);
                case 6 -> {
                    second += random.nextInt(120);
                    timeline.missed().at(second).heartbeat();
                }
                case 7 -> live.values().forEach(timeline.newPoller()::report);
                default -> timeline.heartbeat();
            }
            timeline.live(live.keySet().toArray(String[]::new));
        }
        return timeline;
    }

    private static List<String> runsAndFailures(Timeline timeline) {
        List<String> rows = new ArrayList<>(dump(timeline));
        rows.addAll(timeline.jdbi.withHandle(handle -> handle.select("SELECT * FROM run ORDER BY id")
                .map((row, context) -> RunStore.read(row).withNeedsAlert(false).toString())
                .list()));
        rows.addAll(timeline.column("SELECT id FROM alert WHERE rule = 'job-failed' ORDER BY id"));
        return rows;
    }

    private static List<String> dump(Timeline timeline, String... moreTables) {
        return Stream.concat(FLEET.stream(), Stream.of(moreTables))
                .flatMap(table -> timeline.column("SELECT t::text FROM " + table + " t ORDER BY 1").stream())
                .toList();
    }
}
