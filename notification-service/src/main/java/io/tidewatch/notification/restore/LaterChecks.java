package io.tidewatch.notification.restore;

import io.quarkus.scheduler.Scheduled;
import io.tidewatch.service.Outages;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Asks for the checks that nobody waits for, a few each second. One that is lost at a stop is made when an alert or a page needs it. */
@Singleton
public final class LaterChecks {
    private static final int EACH_SECOND = 100;

    private final BlockingQueue<UUID> runs = new LinkedBlockingQueue<>();
    private final RestoreChecks checks;
    private final Outages outages;

    LaterChecks(RestoreChecks checks, Outages outages) {
        this.checks = checks;
        this.outages = outages;
    }

    public void add(Collection<UUID> runIds) {
        runs.addAll(runIds);
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void requestSome() {
        List<UUID> some = new ArrayList<>();
        if (runs.drainTo(some, EACH_SECOND) > 0) {
            outages.tryOnce("check restore points", () -> checks.request(some));
        }
    }
}
