package io.tidewatch.notification.web.dashboard;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.JobGraph;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChartTest {
    private static Chart line(int until, boolean holds, int... seconds) {
        List<Chart.Point> points = IntStream.of(seconds)
                .mapToObj(second -> new Chart.Point(time(second), second, holds))
                .toList();
        return Chart.line("id", "Title", "records", points, new Chart.Period(time(seconds[0]), time(until), List.of()));
    }

    private static List<Number> values(Chart chart) {
        return chart.series().get(0).values();
    }

    @Test
    void onePointGetsAnAxisOfMinutes() {
        Chart chart = line(0, false, 0);

        assertThat(chart.times().get(chart.times().size() - 1) - chart.times().get(0))
                .isEqualTo(300);
        assertThat(values(chart)).containsExactly(null, 0, null);
    }

    @Test
    void missingPointsBreakTheLineAndThinnedOnesDoNot() {
        assertThat(values(line(990, false, 0, 30, 60, 900, 930)))
                .containsExactly(null, 0, 30, 60, null, 900, 930, null);
        assertThat(values(line(720, false, 0, 300, 600, 660, 720))).containsExactly(null, 0, 300, 600, 660, 720, null);
    }

    @Test
    void aValueThatHoldsIsDrawnUpToTheEnd() {
        assertThat(values(line(9_000, true, 5))).containsExactly(null, 5, 5, null);
    }

    @Test
    void restartsAndFailedCheckpointsAreKeptAfterTheRunHasEnded() {
        Timeline timeline = new Timeline();
        Timeline.Job job =
                Timeline.Job.running("1", "orders", 0).restarted(0, 0).checkpoint(1, 5);
        Timeline.Job failing =
                job.showing(Vitals.UNKNOWN.withCheckpoints(new Vitals.Checkpoints(1, 1, 1, "Expired", null)));
        timeline.at(5)
                .report(job)
                .at(40)
                .report(failing)
                .at(50)
                .report(failing.restarted(1, 48))
                .at(60)
                .report(failing.failed("Boom"));

        assertThat(timeline.column("SELECT kind || ' ' || extract(second FROM at)::int FROM run_event ORDER BY at"))
                .containsExactly("CHECKPOINT_FAILED 40", "RESTART 48");
    }

    @Test
    void eachVertexIsDrawnBelowItsInputs() {
        JobGraph join = new JobGraph(List.of(
                new JobGraph.Vertex("a", 1, List.of()),
                new JobGraph.Vertex("b", 1, List.of()),
                new JobGraph.Vertex("map", 1, List.of(1, 3, -1)),
                new JobGraph.Vertex("join", 4, List.of(0, 2))));

        GraphDrawing drawing = GraphDrawing.of(join, Map.of("join", "bottleneck"));

        assertThat(drawing.boxes()).extracting(GraphDrawing.Box::y).containsExactly(0, 0, 94, 188);
        assertThat(drawing.boxes()).extracting(GraphDrawing.Box::note).containsExactly("", "", "", "bottleneck");
        assertThat(drawing.boxes().get(1).x())
                .isGreaterThan(
                        drawing.boxes().get(0).x() + drawing.boxes().get(0).width());
        assertThat(drawing.edges()).hasSize(3);
    }
}
