package io.tidewatch.notification.recovery;

import io.tidewatch.events.Ids;
import io.tidewatch.events.RecoveryStatus;
import io.tidewatch.events.Text;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to start a failed run's successor from its restore point.
 *
 * @param automatic nobody asked for it
 * @param dueAt when to look at it again. Null once nothing more can happen.
 * @param alerting it has an open alert of recovery-failed
 */
public record Recovery(
        UUID id,
        UUID run,
        UUID job,
        String source,
        String policy,
        boolean automatic,
        @Nullable String requestedBy,
        Instant createdAt,
        Step step,
        String reason,
        @Nullable String path,
        @Nullable Instant orderedAt,
        @Nullable Instant deadline,
        @Nullable UUID newRun,
        @Nullable Instant dueAt,
        boolean alerting) {

    public enum Step {
        /** For a storage check, its back-off, or its turn. */
        WAITING(RecoveryStatus.State.PROPOSED),
        /** It could go ahead, but its mode is not auto. */
        PROPOSED(RecoveryStatus.State.PROPOSED),
        REFUSED(RecoveryStatus.State.REFUSED),
        /** The recovery service has not reported an outcome. */
        ORDERED(RecoveryStatus.State.STARTED),
        /** The new run has not been seen to work. */
        SUBMITTED(RecoveryStatus.State.STARTED),
        /** The new run works, and has not completed a checkpoint. */
        RUNNING(RecoveryStatus.State.STARTED),
        SUCCEEDED(RecoveryStatus.State.SUCCEEDED),
        FAILED(RecoveryStatus.State.FAILED),
        UNKNOWN(RecoveryStatus.State.UNKNOWN);

        public final RecoveryStatus.State state;

        Step(RecoveryStatus.State state) {
            this.state = state;
        }
    }

    /** {@code number} counts the run's recoveries, so that a replayed event makes no second one. */
    static Recovery of(
            Run run, int number, String source, String policy, boolean automatic, @Nullable String by, Instant now) {
        return new Recovery(
                Ids.of("recovery", run.id(), number),
                run.id(),
                run.job(),
                source,
                policy,
                automatic,
                by,
                now,
                Step.WAITING,
                "Its restore point is being checked.",
                null,
                null,
                null,
                null,
                now,
                false);
    }

    public boolean isUnderWay() {
        return step.state == RecoveryStatus.State.STARTED;
    }

    RecoveryStatus status() {
        return new RecoveryStatus(id, step.state, reason);
    }

    /** A null {@code nextDue} ends it. */
    Recovery at(Step next, String why, @Nullable Instant nextDue) {
        return new Recovery(
                id,
                run,
                job,
                source,
                policy,
                automatic,
                requestedBy,
                createdAt,
                next,
                Text.message(why),
                path,
                orderedAt,
                deadline,
                newRun,
                nextDue,
                alerting);
    }

    Recovery from(String snapshot, @Nullable Instant ordered) {
        return new Recovery(
                id,
                run,
                job,
                source,
                policy,
                automatic,
                requestedBy,
                createdAt,
                step,
                reason,
                snapshot,
                ordered,
                deadline,
                newRun,
                dueAt,
                alerting);
    }

    /** {@code next} is when its present step has taken too long. */
    Recovery until(Instant next) {
        return new Recovery(
                id,
                run,
                job,
                source,
                policy,
                automatic,
                requestedBy,
                createdAt,
                step,
                reason,
                path,
                orderedAt,
                next,
                newRun,
                dueAt,
                alerting);
    }

    Recovery withNewRun(UUID successor) {
        return new Recovery(
                id,
                run,
                job,
                source,
                policy,
                automatic,
                requestedBy,
                createdAt,
                step,
                reason,
                path,
                orderedAt,
                deadline,
                successor,
                dueAt,
                alerting);
    }

    Recovery withAlert(boolean open, @Nullable Instant nextDue) {
        return new Recovery(
                id,
                run,
                job,
                source,
                policy,
                automatic,
                requestedBy,
                createdAt,
                step,
                reason,
                path,
                orderedAt,
                deadline,
                newRun,
                nextDue,
                open);
    }

    Recovery askedForBy(@Nullable String by, Instant now) {
        return new Recovery(
                id,
                run,
                job,
                source,
                policy,
                false,
                by,
                now,
                Step.WAITING,
                reason,
                path,
                null,
                null,
                null,
                now,
                alerting);
    }
}
