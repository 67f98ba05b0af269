package io.tidewatch.notification.fleet.history;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Flow;
import io.tidewatch.notification.fleet.FleetChanges;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The flow table. Which readings outlast the others is decided as they come, so thinning only has to delete by age. */
public record FlowStore(Handle handle) {
    /** Every reading for 3 hours, one in 5 minutes for a day, and one in 30 minutes after that. Coarsest first. */
    private static final List<Step> STEPS = List.of(
            new Step(30, ChronoUnit.MILLENNIA.getDuration()),
            new Step(5, Duration.ofDays(1)),
            new Step(0, Duration.ofHours(3)));

    private record Step(int minutes, Duration keptFor) {
        boolean beginsBetween(Flow before, Flow next) {
            long seconds = 60L * minutes;
            return minutes == 0
                    || before.at().getEpochSecond() / seconds != next.at().getEpochSecond() / seconds;
        }
    }

    /** No more readings may follow one that shows no records, so that one is kept longest. */
    private static Step stepOf(@Nullable Flow before, Flow next) {
        return STEPS.stream()
                .filter(each -> before == null
                        || (before.readsRecords() && !next.readsRecords())
                        || each.beginsBetween(before, next))
                .findFirst()
                .orElseThrow();
    }

    /** Without ON CONFLICT, as {@link SnapshotStore#add} is. */
    public void add(Collection<FleetChanges.FlowReading> rows) {
        String sql = """
        INSERT INTO flow SELECT :run, :flow.at, :flow.backlog, :flow.watermarkLagMs, :flow.recordsPerSecond, :step,
                    :flow.bottleneck?.operator, :flow.bottleneck?.reason?.toString
                WHERE NOT EXISTS (SELECT FROM flow WHERE run = :run AND at = :flow.at)
        """;
        Sql.batch(
                handle,
                sql,
                rows,
                (statement, row) -> statement.bindMethods(row).bind("step", stepOf(row.before(), row.flow()).minutes));
    }

    /** For a run whose backlog only its broker tells. */
    public void setLatestBacklog(UUID run, @Nullable Long records) {
        handle.execute(
                "UPDATE flow SET backlog = CAST(? AS bigint) WHERE run = ? AND at = (SELECT max(at) FROM flow WHERE run = ?)",
                records,
                run,
                run);
    }

    /** Deletes some of the rows that are thinned out or older than {@code age}, and returns how many. */
    public int deleteOld(Duration age, Instant now) {
        return STEPS.stream()
                .mapToInt(step -> Sql.deleteSome(
                        handle,
                        "flow",
                        "step = ? AND at < ?",
                        step.minutes,
                        now.minus(Collections.min(List.of(age, step.keptFor)))))
                .sum();
    }
}
