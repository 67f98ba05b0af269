package io.tidewatch.poller.flow;

import static java.util.Comparator.comparing;

import io.tidewatch.events.Flow;
import io.tidewatch.flink.GarbageCollection;
import io.tidewatch.flink.Vertex;
import java.util.List;
import java.util.Optional;

/** Decides which vertex limits a job, and why. */
final class Bottlenecks {
    /** Each costs a request. */
    private static final int MAX_SUSPECTS = 3;

    private static final double SATURATED = 0.85;

    /** In percent. With this much back pressure, the vertex that causes it is named even if it is not busy. */
    private static final int CLEAR_BACKPRESSURE = 25;

    /** In percent of the time. */
    private static final int HEAVY_GARBAGE_COLLECTION = 25;

    private Bottlenecks() {}

    /** Those where back pressure begins, and those that are busy all the time. The likeliest is first. */
    static List<Vertex> suspects(JobLoad load, int backpressure) {
        return load.graph().vertices().stream()
                .filter(vertex ->
                        load.busy(vertex) >= SATURATED || (backpressure > 0 && causesBackpressure(vertex, load)))
                .sorted(comparing((Vertex vertex) -> Math.min(SATURATED, busySubtasks(vertex, load)))
                        .thenComparing(load::busy)
                        .reversed())
                .limit(MAX_SUSPECTS)
                .toList();
    }

    private static boolean causesBackpressure(Vertex vertex, JobLoad load) {
        return load.of(vertex).isPresent()
                && vertex.inputs().stream()
                        .anyMatch(input -> load.backPressured(input) > 2 * load.backPressured(vertex.id()));
    }

    /**
     * A vertex's sums hide skew. If one subtask is always busy and has most of the records, all together do the work of
     * one or two, and of a little more for each that only waits.
     */
    static boolean mayBeSkewed(Vertex vertex, JobLoad load) {
        double work = busySubtasks(vertex, load);
        return vertex.running() > 1 && work >= SATURATED && work <= 2 + 0.05 * vertex.running();
    }

    private static double busySubtasks(Vertex vertex, JobLoad load) {
        return load.busy(vertex) * vertex.running();
    }

    /** Empty if it does not limit the job. */
    static Optional<Flow.Bottleneck> describe(Vertex vertex, JobLoad load, SubtaskLoads subtasks, int backpressure) {
        Optional<SubtaskLoads.Entry> busiest = subtasks.busiest();
        double busy = busiest.map(SubtaskLoads.Entry::busy).orElse(load.busy(vertex));
        if (busy < SATURATED && !(backpressure >= CLEAR_BACKPRESSURE && causesBackpressure(vertex, load))) {
            return Optional.empty();
        }
        Flow.Reason reason = busiest.filter(entry -> entry.busy() >= 0.5)
                .map(entry -> subtasks.isSkewedTo(entry) ? Flow.Reason.SKEW : Flow.Reason.LOAD)
                .orElse(null);
        Flow.Subtask subtask = busiest.map(entry -> new Flow.Subtask(
                        entry.subtask().index(), entry.subtask().taskManager(), subtasks.recordsPercent(entry), null))
                .orElse(null);
        return Optional.of(
                new Flow.Bottleneck(vertex.name(), vertex.parallelism(), TaskLoad.percent(busy), reason, subtask));
    }

    /** A hot key stays the reason even if it makes garbage, because more memory would not cure it. */
    static Flow.Bottleneck with(Flow.Bottleneck bottleneck, Window<GarbageCollection> window) {
        Flow.Subtask busiest = bottleneck.busiest();
        long pausedMs = window.last().pausedMs() - window.first().pausedMs();
        if (busiest == null || !window.isFull() || pausedMs < 0) {
            return bottleneck;
        }
        int percent = Math.min(100, TaskLoad.percent((double) pausedMs / window.lengthMs()));
        boolean blamed = percent >= HEAVY_GARBAGE_COLLECTION && bottleneck.reason() != Flow.Reason.SKEW;
        return bottleneck
                .withReason(blamed ? Flow.Reason.GARBAGE_COLLECTION : bottleneck.reason())
                .withBusiest(busiest.withGarbageCollectionPercent(percent));
    }
}
