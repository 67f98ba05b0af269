package io.tidewatch.notification.fleet.runs;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.database.Sql;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Finds which runs were restored from which, by the paths that they were restored from. */
public record LineageStore(Handle handle) {
    private static final int MAX_STEPS = 20;

    /** What a run's snapshots can be found by. snapshot_key is slow, and for most checkpoints it would only give the job id. */
    private static final String KEYS = """
            ARRAY[%1$s.engine_job_id, left(%1$s.engine_job_id, 6), snapshot_key(%1$s.snapshots #>> '{savepoint,path}'),
                CASE WHEN %1$s.engine_job_id = repeat('0', 32) OR strpos(%1$s.snapshots #>> '{checkpoint,path}', '/' || %1$s.engine_job_id || '/chk-') = 0
                     THEN snapshot_key(%1$s.snapshots #>> '{checkpoint,path}') END]
            """;

    /** A job's scope starts with its YARN user or its namespace. */
    private static final String RELATIVES = """
            SELECT own.id AS own_id, other.*, other_job.source = own_job.source
                AND split_part(other_job.scope, '/', 1) = split_part(own_job.scope, '/', 1) AS same_owner
            FROM unnest(?, ?) AS wanted (id, text) JOIN run own USING (id) JOIN job own_job ON own_job.id = own.job,
                LATERAL (SELECT * FROM run WHERE id = ANY(ARRAY(%s)) AND id <> own.id OFFSET 0) other
            JOIN job other_job ON other_job.id = other.job
            ORDER BY other.our_start DESC
            """;

    private static final String CHILDREN = RELATIVES.formatted(
            "SELECT id FROM run WHERE origin IS NOT NULL AND snapshot_key(origin) = ANY(snapshot_key(wanted.text) || %s)"
                    .formatted(KEYS.formatted("own")));

    private static final String EARLIER = RELATIVES.formatted("""
            (SELECT id FROM run WHERE job = own.job AND our_start < own.our_start ORDER BY our_start DESC LIMIT 5)
            UNION SELECT id FROM run WHERE engine_job_id >= wanted.text AND engine_job_id < wanted.text || 'g'
                AND our_start <= own.our_start AND snapshot_key(own.origin) = ANY(%s)
            """.formatted(KEYS.formatted("run")));

    /** {@code sameOwner} means the same source, and the same user or namespace. */
    private record Relative(Run run, boolean sameOwner) {}

    /** By run id, those that were restored from it after its end, by the same owner. Their names may differ from its name. */
    public Map<UUID, List<Run>> restoredSuccessorsOf(Collection<Run> ended) {
        Map<UUID, List<Relative>> children = childrenOf(ended);
        return byId(
                ended,
                run -> children.getOrDefault(run.id(), List.of()).stream()
                        .filter(child -> child.sameOwner() && child.run().follows(run))
                        .map(Relative::run)
                        .toList());
    }

    /** The run that carries its work on: its job's next, or one that was restored from it. */
    public Optional<Run> successorOf(Run run) {
        return Stream.concat(
                        new JobRunStore(handle).next(run).stream(),
                        requireNonNull(restoredSuccessorsOf(List.of(run)).get(run.id())).stream())
                .min(comparing(later -> later.lifetime().start()));
    }

    /** By run id, those anywhere that were restored from one of its snapshots. */
    public Map<UUID, List<Run>> restoredFrom(Collection<Run> runs) {
        Map<UUID, List<Relative>> children = childrenOf(runs);
        return byId(
                runs,
                run -> children.getOrDefault(run.id(), List.of()).stream()
                        .map(Relative::run)
                        .toList());
    }

    /** Also those that were restored from a descendant. */
    public List<Run> descendantsOf(Run run) {
        Map<UUID, Run> found = new LinkedHashMap<>();
        List<Run> generation = List.of(run);
        for (int step = 0; step < MAX_STEPS && !generation.isEmpty(); step++) {
            generation = restoredFrom(generation).values().stream()
                    .flatMap(List::stream)
                    .filter(child -> !child.id().equals(run.id()) && found.putIfAbsent(child.id(), child) == null)
                    .toList();
        }
        return List.copyOf(found.values());
    }

    /** A run that has no snapshot of its own shares its state with each run that was restored from the same one. */
    private Map<UUID, List<Relative>> childrenOf(Collection<Run> runs) {
        return relatives(CHILDREN, runs, run -> run.hasOwnSnapshot() ? null : run.origin(), (run, other) -> {
            String origin = requireNonNull(other.origin());
            return (Origins.isOf(origin, run)
                            && !other.lifetime().start().isBefore(run.lifetime().start()))
                    || (!run.hasOwnSnapshot()
                            && run.origin() != null
                            && Origins.isSame(origin, run.origin())
                            && !run.follows(other));
        });
    }

    /** By run id, the run that it was restored from. */
    public Map<UUID, Run> parentsOf(Collection<Run> runs) {
        List<Run> restored = runs.stream().filter(run -> run.origin() != null).toList();
        Map<UUID, List<Relative>> earlier = earlier(restored);
        return present(restored, run -> parent(run, earlier).map(Relative::run));
    }

    /** By run id, the run whose successor it is. */
    public Map<UUID, Run> predecessorsOf(Collection<Run> runs) {
        Map<UUID, List<Relative>> earlier = earlier(runs);
        return present(runs, run -> {
            Optional<Run> previous = previous(run, earlier);
            return parent(run, earlier)
                    .filter(parent -> !parent.run().job().equals(run.job())
                            && isSucceededBy(parent, run)
                            && (previous.isEmpty() || descendsFromJob(parent.run(), run.job())))
                    .map(Relative::run)
                    .or(() -> previous);
        });
    }

    public Optional<Run> predecessorOf(Run run) {
        return Optional.ofNullable(predecessorsOf(List.of(run)).get(run.id()));
    }

    /** The run of another job whose state it was started with. A job that was only renamed is not another job. */
    public Optional<Run> otherJobRestoredBy(Run run) {
        return Optional.ofNullable(parentsOf(List.of(run)).get(run.id()))
                .filter(parent -> !descendsFromJob(parent, run.job())
                        && predecessorOf(run)
                                .filter(before -> before.id().equals(parent.id()))
                                .isEmpty())
                // An archive does not say whose job it was.
                .filter(parent -> !(parent.name().equals(run.name())
                        && new ClusterStore(handle).of(parent).isArchive()));
    }

    private boolean descendsFromJob(Run run, UUID job) {
        return Stream.iterate(
                        run,
                        Objects::nonNull,
                        child -> parentsOf(List.of(child)).get(child.id()))
                .limit(MAX_STEPS)
                .anyMatch(ancestor -> ancestor.job().equals(job));
    }

    private static boolean isSucceededBy(Relative parent, Run run) {
        return parent.sameOwner() && run.follows(parent.run());
    }

    /** Six characters of a job id can fit two runs. */
    private static Optional<Relative> parent(Run run, Map<UUID, List<Relative>> earlier) {
        String origin = run.origin();
        return origin == null
                ? Optional.empty()
                : earlier.getOrDefault(run.id(), List.of()).stream()
                        .filter(other -> Origins.isOf(origin, other.run()))
                        .min(comparing((Relative other) -> !other.run().job().equals(run.job()))
                                .thenComparing(other -> !Origins.isReportedBy(origin, other.run())));
    }

    /** Two queries can share a name, so a run of the same program counts first. */
    private static Optional<Run> previous(Run run, Map<UUID, List<Relative>> earlier) {
        return earlier.getOrDefault(run.id(), List.of()).stream()
                .map(Relative::run)
                .filter(other -> other.job().equals(run.job()) && run.follows(other))
                .min(comparing(run::isAnotherProgramThan));
    }

    /** Its job's last few runs, and any that its origin may be of. The newest come first. */
    private Map<UUID, List<Relative>> earlier(Collection<Run> runs) {
        return relatives(
                EARLIER,
                runs,
                run -> Optional.ofNullable(run.origin())
                        .flatMap(Origins::startOfJobIdIn)
                        .orElse(null),
                (run, other) -> true);
    }

    private Map<UUID, List<Relative>> relatives(
            String sql, Collection<Run> runs, Function<Run, @Nullable String> text, BiPredicate<Run, Run> fits) {
        if (runs.isEmpty()) {
            return Map.of();
        }
        Map<UUID, Run> byId = byId(runs, run -> run);
        return handle.select(
                        sql,
                        Sql.uuids(byId.keySet()),
                        Sql.texts(byId.values().stream().map(text).toList()))
                .map((row, context) -> Map.entry(
                        Sql.id(row, "own_id"), new Relative(RunStore.read(row), row.getBoolean("same_owner"))))
                .filter(pair -> fits.test(
                        requireNonNull(byId.get(pair.getKey())), pair.getValue().run()))
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    private static <T> Map<UUID, T> byId(Collection<Run> runs, Function<Run, T> value) {
        return runs.stream().collect(toMap(Run::id, value, (one, same) -> one));
    }

    private static Map<UUID, Run> present(Collection<Run> runs, Function<Run, Optional<Run>> relative) {
        Map<UUID, Run> found = new HashMap<>();
        runs.forEach(run -> relative.apply(run).ifPresent(other -> found.put(run.id(), other)));
        return found;
    }
}
