package io.tidewatch.notification.web;

import io.tidewatch.access.Caller;
import io.tidewatch.database.Database;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.LogEnd;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.logs.LogSources;
import io.tidewatch.notification.alerting.logs.LogStore;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.runs.Run;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The only way out for a log, to a page or to the API. Only the operators of its job may read it. */
@Singleton
public record KeptLogs(Database database, Permissions permissions, Supplier<LogSources> sources) {
    private static final String OPERATORS_ONLY = "Only an operator of this job may read its logs.";

    /** {@code notes} say why a log is missing. {@code next} is always null: this list has one page. */
    public record LogsJson(
            List<LogEnd> items,
            List<String> notes,
            @Nullable String next) {}

    /** Whether the caller may read them, and otherwise only a note. */
    public record Shown(boolean allowed, LogsJson logs) {
        public LogsJson orRefuse() {
            if (!allowed) {
                throw ProblemException.forbidden(OPERATORS_ONLY);
            }
            return logs;
        }
    }

    public Shown of(Caller caller, Run run) {
        return shown(permissions.mayActOn(caller, run), run.cluster(), store -> store.ofRun(run.id()));
    }

    public Shown of(Caller caller, AlertRecord alert) {
        return shown(permissions.mayActOn(caller, alert), alert.cluster(), store -> store.ofAlert(alert.id()));
    }

    private Shown shown(boolean allowed, @Nullable String cluster, Function<LogStore, List<LogStore.Row>> query) {
        return database.read(handle -> {
            Optional<String> off = new ClusterStore(handle)
                    .byId(Stream.ofNullable(cluster).toList()).values().stream()
                            .filter(state -> !sources.get().hasLogs(state))
                            .map(KeptLogs::whyOff)
                            .findFirst();
            List<LogStore.Row> rows = allowed ? query.apply(new LogStore(handle)) : List.of();
            String none = allowed
                    ? "No log was kept. Logs are fetched when a failure raises an alert, and in a storm only for a few jobs of each diagnosis."
                    : OPERATORS_ONLY;
            return new Shown(
                    allowed, rows.isEmpty() ? new LogsJson(List.of(), List.of(off.orElse(none)), null) : logsOf(rows));
        });
    }

    private static String whyOff(ClusterState state) {
        Cluster cluster = state.cluster();
        if (state.isArchive()) {
            return "This run is known only from its archive, which has no logs.";
        }
        return cluster.engine().equals(Cluster.SPARK) && cluster.application() == null && cluster.deployment() == null
                ? "Spark's logs can be kept only on YARN and in Kubernetes."
                : "Logs are off. To keep their last lines at the next failure, set tidewatch.sources."
                        + cluster.source() + ".logs to true.";
    }

    /** Two requests in a row often bring the same text. Only the newest one's problems still matter. */
    private static LogsJson logsOf(List<LogStore.Row> newestFirst) {
        Set<List<String>> seen = new HashSet<>();
        List<LogEnd> logs = newestFirst.stream()
                .flatMap(row -> Stream.ofNullable(row.answer()))
                .flatMap(answer -> answer.logs().stream())
                .filter(log -> seen.add(List.of(log.worker(), log.text())))
                .toList();
        var newest = newestFirst.get(0).answer();
        return new LogsJson(
                logs,
                newest == null ? List.of("The logs were asked for, and have not come yet.") : newest.problems(),
                null);
    }
}
