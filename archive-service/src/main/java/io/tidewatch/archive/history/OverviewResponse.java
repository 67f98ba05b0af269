package io.tidewatch.archive.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewatch.archive.format.ArchiveSummary;
import io.tidewatch.archive.store.ArchiveStore;
import io.tidewatch.database.Database;
import io.tidewatch.events.Text;
import io.tidewatch.events.TypedTimes;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One answer to an overview: the newest first, read from the database a thousand rows at a time. */
final class OverviewResponse {
    private static final int ROWS_AT_ONCE = 1_000;

    private final Database database;
    private final ArchiveSummary.Kind kind;
    private final ArchiveStore.Filter filter;
    private final boolean paged;
    private final boolean loneJobs;
    private long wanted;
    private ArchiveStore.Row last;
    private boolean begun;
    private boolean ended;

    /** With {@code loneJobs}, each job that has no application is listed as one. */
    OverviewResponse(
            Database database,
            ArchiveSummary.Kind kind,
            boolean loneJobs,
            Function<String, @Nullable String> parameters) {
        Function<String, Optional<String>> given =
                name -> Optional.ofNullable(parameters.apply(name)).filter(value -> !value.isEmpty());
        this.database = database;
        this.kind = kind;
        this.loneJobs = loneJobs;
        this.filter = new ArchiveStore.Filter(
                given.apply("name").map(Text::name).orElse(null),
                given.apply("state").map(Text::name).orElse(null),
                given.apply("from").map(time -> millis("from", time)).orElse(Long.MIN_VALUE),
                given.apply("to").map(time -> millis("to", time)).orElse(Long.MAX_VALUE));
        this.paged = given.apply("limit").isPresent();
        this.wanted = given.apply("limit").map(OverviewResponse::limit).orElse(Long.MAX_VALUE);
        this.last = given.apply("cursor").map(OverviewResponse::cursor).orElse(ArchiveStore.Row.BEFORE_ALL);
    }

    /** The first rows are read here, so that an outage is a status and not a cut body. */
    StreamedResponse answer() {
        Deque<byte[]> first = new ArrayDeque<>(List.of(next()));
        return new StreamedResponse(200, StreamedResponse.JSON, () -> first.isEmpty() ? next() : first.remove());
    }

    private byte[] next() {
        if (ended) {
            return new byte[0];
        }
        int count = (int) Math.min(wanted, ROWS_AT_ONCE);
        List<ArchiveStore.Row> rows =
                database.read(handle -> new ArchiveStore(handle).overview(kind, loneJobs, filter, last, count + 1));
        boolean more = rows.size() > count;
        StringBuilder json = new StringBuilder(begun ? "" : "{\"" + kind.route() + "\":[");
        for (ArchiveStore.Row row : rows.subList(0, Math.min(count, rows.size()))) {
            json.append(begun ? "," : "").append(loneJobs ? OlderArchives.asApplicationRow(row.json()) : row.json());
            begun = true;
            last = row;
        }
        wanted -= count;
        ended = !more || wanted == 0;
        if (ended) {
            // Without a limit the answer is exactly Flink's, whose own clients refuse a field that they do not know.
            String cursor = more ? "\"" + last.endedAt() + "_" + last.id() + "\"" : "null";
            json.append(paged ? "],\"next\":" + cursor + "}" : "]}");
        }
        return json.toString().getBytes(UTF_8);
    }

    private static long limit(String text) {
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("limit must be a number above zero.");
        }
        return Long.parseLong(text);
    }

    private static long millis(String parameter, String text) {
        return text.matches("\\d{1,18}")
                ? Long.parseLong(text)
                : TypedTimes.absolute(text, ZoneOffset.UTC)
                        .orElseThrow(() -> new IllegalArgumentException(parameter
                                + " must be milliseconds since 1970, or a time such as 2026-03-01T00:00:00Z."))
                        .toEpochMilli();
    }

    private static ArchiveStore.Row cursor(String text) {
        if (!text.matches("-?\\d{1,18}_\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            throw new IllegalArgumentException("cursor must be the \"next\" of an earlier page.");
        }
        String[] parts = text.split("_", 2);
        return new ArchiveStore.Row(Long.parseLong(parts[0]), UUID.fromString(parts[1]), "");
    }
}
