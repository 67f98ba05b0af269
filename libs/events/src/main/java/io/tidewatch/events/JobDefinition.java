package io.tidewatch.events;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What Flink shows of how a job was submitted. It holds no path, class or parameter.
 *
 * @param parallelism the job's default, or its least vertex's if it was scaled up since. 0 if not known, as is {@code subtasks}.
 * @param subtasks the sum over its vertices
 * @param vertices the first characters of some vertex ids, sorted
 * @param sinkTables the tables that its SQL writes to
 * @param restartStrategy in Flink's words
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@RecordBuilder
public record JobDefinition(
        int parallelism,
        int subtasks,
        List<String> vertices,
        List<String> sinkTables,
        @Nullable String restartStrategy,
        @Nullable CheckpointOptions checkpoints)
        implements JobDefinitionBuilder.With {
    public static final JobDefinition UNKNOWN = new JobDefinition(0, 0, List.of(), List.of(), null, null);

    /** Flink's own limit. */
    private static final int MAX_PARALLELISM = 1 << 15;

    private static final int MAX_ENTRIES = 8;
    private static final int ID_LENGTH = 6;

    public enum Backend {
        HASHMAP,
        ROCKSDB,
        FORST
    }

    /**
     * A streaming job's checkpoint settings, as it was given them.
     *
     * @param tolerableFailures null before Flink 1.12
     * @param backend null for one that does not come with Flink
     */
    public record CheckpointOptions(
            long intervalMs,
            long timeoutMs,
            long minPauseMs,
            int maxConcurrent,
            boolean exactlyOnce,
            boolean unaligned,
            @Nullable Integer tolerableFailures,
            Retention retention,
            @Nullable Backend backend,
            boolean changelog) {
        public enum Retention {
            NO_EXTERNALIZED_CHECKPOINTS,
            DELETE_ON_CANCELLATION,
            RETAIN_ON_CANCELLATION
        }

        public CheckpointOptions {
            requireNonNull(retention, "retention");
        }
    }

    /** The JSON leaves out what is empty. */
    public JobDefinition {
        parallelism = parallelism > MAX_PARALLELISM ? 0 : Math.max(0, parallelism);
        subtasks = Math.max(0, subtasks);
        vertices = bounded(vertices, id -> Text.name(id.substring(0, Math.min(id.length(), ID_LENGTH))));
        sinkTables = bounded(sinkTables, table -> Text.abbreviated(table, 60));
        restartStrategy = restartStrategy == null ? null : Text.masked(restartStrategy, 300);
    }

    /** Without a stream, since each event of a job passes here several times. */
    private static List<String> bounded(@Nullable List<String> texts, UnaryOperator<String> shorten) {
        TreeSet<String> first = new TreeSet<>();
        for (String text : requireNonNullElse(texts, List.<String>of())) {
            if (first.add(shorten.apply(text)) && first.size() > MAX_ENTRIES) {
                first.pollLast();
            }
        }
        return List.copyOf(first);
    }

    /** Vertex ids follow from a graph's shape, so two queries of one shape differ only in their tables. */
    public boolean isAnotherProgramThan(JobDefinition other) {
        return (sinkTables.isEmpty() || other.sinkTables.isEmpty())
                ? shareNothing(vertices, other.vertices)
                : writesOtherTablesThan(other);
    }

    public boolean writesOtherTablesThan(JobDefinition other) {
        return shareNothing(sinkTables, other.sinkTables);
    }

    private static boolean shareNothing(List<String> some, List<String> others) {
        return !some.isEmpty() && !others.isEmpty() && Collections.disjoint(some, others);
    }

    /** Keeps the earlier parts that the later one lacks. */
    JobDefinition updatedBy(JobDefinition later) {
        JobDefinition graph = later.vertices.isEmpty() ? this : later;
        return new JobDefinition(
                later.parallelism == 0 ? parallelism : later.parallelism,
                graph.subtasks,
                graph.vertices,
                graph.sinkTables,
                later.restartStrategy == null ? restartStrategy : later.restartStrategy,
                later.checkpoints == null ? checkpoints : later.checkpoints);
    }
}
