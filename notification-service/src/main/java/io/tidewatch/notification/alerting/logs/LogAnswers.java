package io.tidewatch.notification.alerting.logs;

import io.tidewatch.diagnosis.Logs;
import io.tidewatch.events.Cause;
import io.tidewatch.events.LogEnd;
import io.tidewatch.events.LogsFetched;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.SourceLocks;
import io.tidewatch.notification.alerting.messages.UpdateStore;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.fleet.runs.LoggedFailure;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.settings.RuleDefinition;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Keeps the logs that a poller has fetched. Where a failure has only an exit code, they give its diagnosis. */
@Singleton
public record LogAnswers(Dispatcher dispatcher) {
    /** By then, a first message that was just being rendered can be compared with the alert. */
    private static final Duration UPDATE_AFTER = Duration.ofSeconds(2);

    public void apply(Handle handle, List<LogsFetched> answers, Instant now) {
        for (LogsFetched answer : answers) {
            new LogStore(handle)
                    .answer(answer)
                    .ifPresent(request -> Logs.lastWords(answer.logs().stream()
                                    .filter(LogEnd::exited)
                                    .map(LogEnd::text)
                                    .toList())
                            .ifPresent(logged -> explain(handle, request, logged, now)));
        }
    }

    private void explain(Handle handle, LogStore.Row request, Cause logged, Instant now) {
        Optional<Cause> ofRun = Optional.ofNullable(request.run())
                .flatMap(new RunStore(handle)::byId)
                .flatMap(Run::failure)
                .filter(this::saysNothing);
        if (request.run() != null && ofRun.isPresent()) {
            new RunStore(handle)
                    .explain(request.run(), new LoggedFailure(ofRun.get().summary(), logged));
            new UpdateStore(handle).runsChanged(List.of(request.run()));
        }

        AlertStore alerts = new AlertStore(handle);
        for (AlertRecord alert :
                new SourceLocks(handle).lockAndRead(() -> alerts.byId(List.of(request.alert())), AlertRecord::source)) {
            if (lacksADiagnosis(alert)) {
                alerts.setFailure(alert.id(), logged);
                new UpdateStore(handle).waitUntil(alert.id(), now.plus(UPDATE_AFTER));
            }
            dispatcher.routeAgain(handle, alert.id(), now);
        }
    }

    /** For an alert with a cause of its own. A session's crash is not why the operator cannot submit a job to it. */
    private boolean lacksADiagnosis(AlertRecord alert) {
        return !alert.isOf(RuleDefinition.JOB_NOT_SUBMITTED)
                && (alert.failure() == null ? alert.failedRun().isEmpty() : saysNothing(alert.failure()));
    }

    /** A stack trace, or an exit code with a known meaning such as 137, is surer than what a log happens to end with. */
    private boolean saysNothing(Cause cause) {
        return !cause.trace().contains("\n\tat ")
                && dispatcher.policy().get().diagnoses().of(cause).saysNothing();
    }
}
