package io.tidewatch.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewatch.events.Cause;
import io.tidewatch.events.QueryRun;
import io.tidewatch.events.Text;
import io.tidewatch.replies.BadReplyException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of the UI's page of Structured Streaming. Nothing else tells a query that has failed from one that was stopped.
 *
 * @param latestBatch the last that has finished. For an idle query it is the next one.
 */
public record QueryRow(
        String name,
        String id,
        String runId,
        QueryRun.Status status,
        double inputRate,
        @Nullable Long latestBatch,
        @Nullable Cause error) {
    public static final String PAGE_PATH = "/StreamingQuery/";

    private static final String NO_NAME = "<no name>";
    private static final int NAME = 0;
    private static final int STATUS = 1;
    private static final int ID = 2;
    private static final int RUN_ID = 3;
    private static final int INPUT_RATE = 6;
    private static final int LATEST_BATCH = 8;
    private static final Pattern TAG = Pattern.compile("<[^<>]*+>");

    /** The latest start of each query. The page lists the running ones, and then the ended ones, newest first. */
    public static List<QueryRow> readAll(byte[] body) {
        String page = new String(body, UTF_8);
        if (!page.contains("Streaming Query")) {
            throw new BadReplyException("it is not the page of Structured Streaming");
        }
        Map<String, QueryRow> latest = new LinkedHashMap<>();
        Stream.of(page.split("<tr>", -1))
                .map(row -> Stream.of(row.split("<td>", -1))
                        .skip(1)
                        .map(cell -> cell.split("</td>", 2)[0])
                        .toList())
                .filter(cells -> cells.size() > LATEST_BATCH)
                .map(QueryRow::of)
                .forEachOrdered(row -> latest.putIfAbsent(row.name(), row));
        return List.copyOf(latest.values());
    }

    private static QueryRow of(List<String> cells) {
        QueryRun.Status status = switch (text(cells.get(STATUS))) {
            case "FAILED" -> QueryRun.Status.FAILED;
            case "FINISHED" -> QueryRun.Status.STOPPED;
            default -> QueryRun.Status.RUNNING;
        };
        // Both are NaN before the first batch. The rate has the driver's decimal mark.
        String rate = text(cells.get(INPUT_RATE)).replace(',', '.');
        String batch = text(cells.get(LATEST_BATCH));
        return new QueryRow(
                Text.name(text(cells.get(text(cells.get(NAME)).equals(NO_NAME) ? ID : NAME))),
                text(cells.get(ID)),
                text(cells.get(RUN_ID)),
                status,
                rate.matches("\\d{1,15}\\.\\d{1,9}") ? Double.parseDouble(rate) : 0,
                batch.matches("\\d{1,18}") ? Long.valueOf(batch) : null,
                status == QueryRun.Status.FAILED ? error(cells.get(cells.size() - 1)) : null);
    }

    /** The cell has the first line, and then the whole trace if there is more. */
    private static Cause error(String cell) {
        return Cause.of(text(cell.substring(Math.max(0, cell.indexOf("<pre>")))), null);
    }

    private static String text(String html) {
        return TAG.matcher(html)
                .replaceAll("")
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&quot;", "\"")
                .replace("&amp;", "&")
                .strip();
    }
}
