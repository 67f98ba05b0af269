package io.tidewatch.notification.web.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.database.Database;
import io.tidewatch.events.RecoveryStatus;
import io.tidewatch.events.RunChange;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunChanges;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.recovery.Recovery;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The recoveries of runs. */
@Singleton
public record RecoveryQueries(Database database) {
    public record RecoveryJson(
            UUID id,
            UUID runId,
            RecoveryStatus.State state,
            @Nullable String path,
            String reason,
            @Nullable UUID newRunId,
            @Nullable String requestedBy,
            String policy,
            boolean automatic,
            Instant createdAt,
            List<RunChange> changes,
            String name,
            String source) {
        /** {@code name} is that of its run. */
        static RecoveryJson of(Recovery recovery, String name) {
            return new RecoveryJson(
                    recovery.id(),
                    recovery.run(),
                    recovery.step().state,
                    recovery.path(),
                    recovery.reason(),
                    recovery.newRun(),
                    recovery.requestedBy(),
                    recovery.policy(),
                    recovery.automatic(),
                    recovery.createdAt(),
                    requireNonNullElse(recovery.changes(), RunChanges.NONE).all(),
                    name,
                    recovery.source());
        }
    }

    /** {@code job} is a name, or the engine's job id. */
    public Page<RecoveryJson> recoveries(@Nullable String job, Paging paging) {
        Listing listing = new Listing("SELECT * FROM recovery")
                .where("run IN (SELECT id FROM run WHERE " + RunQueries.NAMED + ")", job);
        return database.read(handle -> page(handle, listing, paging));
    }

    public static List<RecoveryJson> ofJob(Handle handle, UUID job, int limit) {
        return page(handle, new Listing("SELECT * FROM recovery").where("job = ?", job), Paging.first(limit))
                .items();
    }

    private static Page<RecoveryJson> page(Handle handle, Listing listing, Paging paging) {
        Page<Recovery> page = listing.newestFirst("created_at", "id").page(handle, paging, Recovery.class);
        return new Page<>(present(handle, page.items()), page.next());
    }

    public RecoveryJson present(Recovery recovery) {
        return database.read(handle -> present(handle, List.of(recovery))).get(0);
    }

    private static List<RecoveryJson> present(Handle handle, List<Recovery> recoveries) {
        Map<UUID, Run> runs = new RunStore(handle)
                .mapById(recoveries.stream().map(Recovery::run).toList());
        return recoveries.stream()
                .filter(recovery -> runs.containsKey(recovery.run()))
                .map(recovery -> RecoveryJson.of(
                        recovery, requireNonNull(runs.get(recovery.run())).name()))
                .toList();
    }
}
