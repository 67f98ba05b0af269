package io.tidewatch.archive.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.archive.format.ArchiveEntries;
import io.tidewatch.archive.format.ArchiveSummary;
import io.tidewatch.archive.store.ArchiveStore;
import io.tidewatch.archive.store.ChunkStore;
import io.tidewatch.database.Database;
import io.tidewatch.events.Json;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.settings.Settings;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the History Server answers to each path. The same routes are under {@code /ui}, where older archives are adapted to
 * Flink's UI, and under {@code /ui/END}, where the id of the job that ended at that time means that run.
 */
@Singleton
final class HistoryRoutes {
    private static final Pattern UI = Pattern.compile("/ui(?:/(\\d{1,18}))?(/.*)");
    private static final Pattern ARCHIVED = Pattern.compile("/(jobs|applications|overviews)/([\\w-]{1,64})(/.*)?");
    private static final Pattern LOG_URL =
            Pattern.compile("/jobs/(\\p{XDigit}{32})/(?:jobmanager|taskmanagers/([\\w.:%-]{1,300}))/log-url");

    private final Database database;
    private final Supplier<Settings.History> history;

    /** {@code runEnd} is in milliseconds. */
    private record Request(
            String path, boolean forUi, @Nullable Long runEnd) {
        static Request of(String path) {
            Matcher ui = UI.matcher(path);
            return ui.matches()
                    ? new Request(ui.group(2), true, ui.group(1) == null ? null : Long.valueOf(ui.group(1)))
                    : new Request(path, false, null);
        }

        /** Flink serves these from files, so the suffix works there too. */
        String route() {
            return path.replaceFirst("(\\.json|(?<=.)/)$", "");
        }
    }

    HistoryRoutes(Database database, CurrentSettings settings) {
        this.database = database;
        this.history = settings.part(Settings::history);
    }

    /** Throws {@link IllegalArgumentException} for a wrong parameter. */
    Optional<StreamedResponse> answer(String path, Function<String, @Nullable String> parameters) {
        Request request = Request.of(path);
        Matcher log = LOG_URL.matcher(request.route());
        if (log.matches()) {
            return logUrl(log.group(1), log.group(2));
        }
        Matcher archived = ARCHIVED.matcher(request.route());
        return switch (request.route()) {
            case "/config" ->
                Optional.of(StreamedResponse.of(WebUi.config(history.get().refreshInterval())));
            case "/jobs/overview" ->
                Optional.of(new OverviewResponse(database, ArchiveSummary.Kind.JOBS, false, parameters)
                        .answer()
                        .masked());
            case "/applications/overview" ->
                Optional.of(
                        new OverviewResponse(database, ArchiveSummary.Kind.APPLICATIONS, request.forUi(), parameters)
                                .answer()
                                .masked());
            default ->
                archived.matches()
                        ? archived(
                                        archived.group(1),
                                        archived.group(2),
                                        requireNonNullElse(archived.group(3), ""),
                                        request)
                                .map(StreamedResponse::masked)
                        : WebUi.file(request.path());
        };
    }

    private Optional<StreamedResponse> logUrl(String job, @Nullable String taskManager) {
        Optional<String> pattern = taskManager == null
                ? history.get().jobmanagerLogUrl()
                : history.get().taskmanagerLogUrl().map(url -> url.replace("<tmid>", taskManager));
        return pattern.map(
                url -> StreamedResponse.of(Json.MAPPER.createObjectNode().put("url", url.replace("<jobid>", job))));
    }

    private Optional<StreamedResponse> archived(String section, String key, String rest, Request request) {
        if (section.equals("applications")) {
            return entry(archives(ArchiveSummary.Kind.APPLICATIONS, key, null), request.route())
                    .or(() -> request.forUi() ? jobAsApplication(key, rest, request) : Optional.empty());
        }
        List<ArchiveEntries> archives = archives(ArchiveSummary.Kind.JOBS, key, request.runEnd());
        return request.forUi() && rest.equals("/exceptions")
                ? adapted(archives, request.route(), OlderArchives::withExceptionHistory)
                : entry(archives, section.equals("overviews") ? "/jobs/overview" : request.route());
    }

    private Optional<StreamedResponse> jobAsApplication(String jobId, String rest, Request request) {
        List<ArchiveEntries> archives = archives(ArchiveSummary.Kind.JOBS, jobId, request.runEnd());
        return switch (rest) {
            case "" -> adapted(archives, "/jobs/overview", OlderArchives::asApplication);
            case "/exceptions" -> adapted(archives, "/jobs/" + jobId + rest, OlderArchives::withExceptionHistory);
            default -> Optional.empty();
        };
    }

    /** Newest first. Where runs share a job id, an earlier one answers what the last has no entry for, as in Flink. */
    private List<ArchiveEntries> archives(ArchiveSummary.Kind kind, String key, @Nullable Long runEnd) {
        return database
                .read(handle -> Optional.ofNullable(runEnd)
                        .flatMap(end -> new ArchiveStore(handle).findRun(key, end))
                        .map(List::of)
                        .orElseGet(() -> new ArchiveStore(handle).find(kind, key)))
                .stream()
                .map(id -> new ArchiveEntries(ChunkStore.of(database, id)))
                .toList();
    }

    private static Optional<StreamedResponse> entry(List<ArchiveEntries> archives, String route) {
        return archives.stream()
                .flatMap(
                        entries -> entries
                                .find(route)
                                .map(StreamedResponse::of)
                                .or(() -> new DerivedRoutes(entries).answer(route))
                                .stream())
                .findFirst();
    }

    /** An entry that is too large to be read whole is sent as it is. */
    private static Optional<StreamedResponse> adapted(
            List<ArchiveEntries> archives, String route, UnaryOperator<JsonNode> adapt) {
        return archives.stream()
                .limit(1)
                .flatMap(entries -> entries.bytes(route).stream())
                .map(bytes -> StreamedResponse.of(adapt.apply(Json.read(new String(bytes, UTF_8), JsonNode.class))))
                .findFirst()
                .or(() -> entry(archives, route));
    }
}
