package io.tidewatch.notification.web;

import io.tidewatch.access.Caller;
import io.tidewatch.database.Database;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.notification.recovery.RecoveryScheduler;
import io.tidewatch.notification.restore.RestoreChecks;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What an operator can ask about a run's recovery, through the API or a page. Both look at storage first. */
@Singleton
public record RecoveryActions(
        Database database,
        Recoveries recoveries,
        RecoveryScheduler scheduler,
        RestoreChecks checks,
        Permissions permissions,
        Clock clock) {
    public Recoveries.Plan plan(String run) {
        UUID id = checked(stored(run));
        return database.read(handle -> recoveries.plan(handle, id, clock.instant()));
    }

    public Recoveries.Answer request(String run, @Nullable String shownPath, Caller caller, @Nullable String by) {
        if (!caller.mayStartJobs()) {
            throw ProblemException.forbidden(
                    "Starting a job needs a login. With 'tidewatch up', run 'tidewatch recover' as the user who started it."
                            + " Otherwise set tidewatch.access.oidc, .proxy or .tokens. To let everyone start jobs, set tidewatch.access.anonymous: operator.");
        }
        Run stored = stored(run);
        Permissions.require(permissions.mayActOn(caller, stored), caller);
        UUID id = checked(stored);
        Recoveries.Answer answer = database.transaction(handle -> {
            permissions.lockRun(handle, caller, id);
            return recoveries.request(handle, id, shownPath, caller.nameOr(by), clock.instant());
        });
        scheduler.send(answer.effects());
        return answer;
    }

    public boolean mayActOn(UUID run, Caller caller) {
        return permissions.mayActOn(caller, stored(run.toString()));
    }

    private Run stored(String id) {
        return database.read(handle -> new RunStore(handle).byId(Params.idOf("run", id)))
                .orElseThrow(() -> ProblemException.noSuch("run"));
    }

    private UUID checked(Run run) {
        if (run.state() == JobState.FAILED) {
            checks.checkNow(run);
        }
        return run.id();
    }
}
