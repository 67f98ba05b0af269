package io.tidewatch.notification.alerting.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartLoopTest {
    private static final Job ORDERS = Job.running("a", "orders", 0).checkpoint(7, 1);

    private final Timeline timeline =
            new Timeline().at(1).report(changed(ORDERS, 0, 0)).live("a");

    /** Its last change of state was at {@code second}, and Flink lists failures at these milliseconds. */
    private static Job changed(Job job, int flinksCount, int second, long... failures) {
        return changed(
                job,
                flinksCount,
                second,
                LongStream.of(failures)
                        .mapToObj(millis -> failure(millis, false))
                        .toList());
    }

    private static Job changed(Job job, int flinksCount, int second, List<Vitals.Failure> failures) {
        return job.restarted(flinksCount, second).showing(Vitals.UNKNOWN.withFailures(failures));
    }

    private static Vitals.Failure failure(long millis, boolean repeated) {
        return new Vitals.Failure(Timeline.START.plusMillis(millis), repeated);
    }

    @Test
    void aTaskThatFailsAgainAtOnceIsCountedOnceForEachAttempt() {
        List<Vitals.Failure> twoAttempts =
                List.of(failure(10_000, false), failure(10_400, true), failure(10_410, true));
        timeline.at(11).report(changed(ORDERS, 3, 11, twoAttempts));
        timeline.at(12).report(changed(ORDERS.checkpoint(8, 12), 3, 11, twoAttempts));
        assertThat(timeline.firing()).containsExactly("job-restarted");
        timeline.at(13).report(changed(ORDERS, 4, 12, List.of(failure(10_400, true), failure(10_800, true))));
        assertThat(timeline.firing()).contains("restart-loop");
    }

    @Test
    void aLostTaskManagerIsOneRestartHoweverManyRegionsFail() {
        timeline.at(100).report(changed(ORDERS.in(JobState.RESTARTING), 1, 100, 100_000));
        timeline.at(103).report(changed(ORDERS, 4, 102, 100_000, 100_004, 100_011, 100_950));
        timeline.at(200).report(changed(ORDERS, 8, 200, 100_000, 100_004, 100_011, 100_950, 199_000, 199_005));
        assertThat(timeline.firing()).containsExactly("job-restarted");

        timeline.at(300).report(changed(ORDERS, 12, 300, 199_000, 199_005, 299_000));
        assertThat(timeline.firing()).containsExactly("job-restarted", "restart-loop");
    }

    @Test
    void rescalesAreNoRestarts() {
        for (int rescale = 1; rescale <= 4; rescale++) {
            timeline.at(rescale * 10).report(changed(ORDERS.in(JobState.RESTARTING), rescale - 1, rescale * 10));
            timeline.at(rescale * 10 + 2).report(changed(ORDERS, rescale, rescale * 10 + 2));
        }
        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void failuresFromBeforeWeWatchedAreNotCounted() {
        timeline.at(100).report(changed(Job.running("b", "payments", 0), 3, 95, 70_000, 80_000, 94_000));
        timeline.at(110)
                .report(changed(Job.running("b", "payments", 0).checkpoint(1, 109), 3, 95, 70_000, 80_000, 94_000));
        assertThat(timeline.told()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {-900, 900})
    void aLoopIsSeenAndResolvesOnTimeWhateverTheJobManagersClockSays(int ahead) {
        Job payments = Job.running("b", "payments", 1_000 + ahead);
        long start = (1_000L + ahead) * 1_000;
        timeline.at(1_001).reportAhead(ahead, changed(payments, 0, 1_000 + ahead), 0);
        timeline.at(1_031)
                .reportAhead(
                        ahead, changed(payments, 3, 1_031 + ahead, start + 10_000, start + 20_000, start + 30_000), 0);
        assertThat(timeline.at(1_625).heartbeat().firing()).contains("restart-loop");
        assertThat(timeline.at(1_630).heartbeat().firing()).isEmpty();
    }

    @Test
    void aJobManagersCrashLoopPagesOnceEvenIfItListsNoJobsWhileItRecovers() {
        Snapshots restored = new Snapshots(null, null, Timeline.snapshot(Snapshot.Kind.CHECKPOINT, 7, 1, false));
        for (int second = 100; second < 450; second += 70) {
            timeline.at(second).missed().at(second + 45).heartbeat().live();
            timeline.at(second + 52)
                    .report(changed(Job.running("a", "orders", second + 50).with(restored), 0, second + 51))
                    .live("a");
            timeline.at(second + 55).heartbeat();
        }
        assertThat(timeline.told("ops")).containsExactly("restart-loop firing");
        assertThat(timeline.runs()).containsExactly("a RUNNING");
    }

    @Test
    void theLoopOfALostRunResolvesWhenJobLostFires() {
        timeline.at(31).report(changed(ORDERS, 3, 31, 10_000, 20_000, 30_000));
        assertThat(timeline.at(40).live().at(95).heartbeat().firing()).contains("restart-loop");
        assertThat(timeline.at(100).heartbeat().firing()).containsExactly("job-lost");
    }
}
