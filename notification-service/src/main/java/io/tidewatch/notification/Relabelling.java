package io.tidewatch.notification;

import io.quarkus.scheduler.Scheduled;
import io.tidewatch.database.Database;
import io.tidewatch.notification.fleet.jobs.JobLabelStore;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.service.Outages;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings every job's stored labels up to date, at the start and after each reload of the settings. */
@Singleton
final class Relabelling {
    private final Supplier<LabelResolver> labels;
    private final Database database;
    private final Outages outages;
    private volatile @Nullable LabelResolver applied;

    Relabelling(Supplier<LabelResolver> labels, Database database, Outages outages) {
        this.labels = labels;
        this.database = database;
        this.outages = outages;
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    @SuppressWarnings("ReferenceEquality") // Each snapshot of the settings is one object.
    void updateJobs() {
        LabelResolver resolver = labels.get();
        if (resolver != applied) {
            outages.tryOnce("update the jobs' labels", () -> {
                Optional<UUID> last = Optional.of(new UUID(0, 0));
                while (last.isPresent()) {
                    UUID after = last.get();
                    last = database.transaction(handle -> new JobLabelStore(handle).updateAfter(after, resolver));
                }
                applied = resolver;
            });
        }
    }
}
