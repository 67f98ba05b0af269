package io.tidewatch.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Streaming.FailedQuery;
import io.tidewatch.replies.BadReplyException;
import io.tidewatch.replies.Reply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The Structured Streaming queries whose latest start ended with an error. A query's metrics go away whether it fails
 * or is stopped, and only a page of the UI says which it was.
 */
public final class FailedQueries {
    public static final String PAGE_PATH = "/StreamingQuery/";

    private static final String NO_NAME = "<no name>";
    private static final int NAME = 0;
    private static final int STATUS = 1;
    private static final int ID = 2;
    private static final int RUN_ID = 3;

    /** More could make the event too large for Kafka. */
    private static final int MAX_TRACES = 3;

    private static final Pattern TAG = Pattern.compile("<[^<>]*+>");
    private static final Pattern DESCRIPTION =
            Pattern.compile("\\A(?:(.*+)\\n)?id = ([\\w-]{36})\\nrunId = ([\\w-]{36})\\n");

    private FailedQueries() {}

    /** The page lists the running queries, and then the ended ones, newest first. */
    public static List<FailedQuery> fromPage(byte[] body, Instant now) {
        String page = new String(body, UTF_8);
        if (!page.contains("Streaming Query")) {
            throw new BadReplyException("it is not the page of Structured Streaming");
        }
        Set<String> seen = new HashSet<>();
        List<FailedQuery> failed = new ArrayList<>();
        for (String row : page.split("<tr>", -1)) {
            List<String> cells = Stream.of(row.split("<td>", -1))
                    .skip(1)
                    .map(cell -> cell.split("</td>", 2)[0])
                    .toList();
            if (cells.size() <= RUN_ID) {
                continue;
            }
            String name = text(cells.get(NAME)).equals(NO_NAME) ? text(cells.get(ID)) : text(cells.get(NAME));
            if (seen.add(name) && text(cells.get(STATUS)).equals("FAILED")) {
                Cause error = error(cells.get(cells.size() - 1));
                String trace = failed.size() < MAX_TRACES ? error.trace() : null;
                failed.add(new FailedQuery(name, text(cells.get(RUN_ID)), error.summary(), now, trace));
            }
        }
        return failed;
    }

    /**
     * From the reply to {@link Queries#JOBS_ROUTE}, for a driver without that page. It shows only the failures of tasks.
     * Stopping a query also fails its job, but no task.
     */
    public static List<FailedQuery> fromJobs(byte[] body, Instant now) {
        List<JsonNode> newestFirst = Reply.list(body, "jobs")
                .valueStream()
                .sorted(Comparator.comparingLong(
                                (JsonNode job) -> job.path("jobId").asLong())
                        .reversed())
                .toList();
        Set<String> seen = new HashSet<>();
        List<FailedQuery> failed = new ArrayList<>();
        for (JsonNode job : newestFirst) {
            Matcher query = DESCRIPTION.matcher(job.path("description").asText());
            if (!query.find()) {
                continue;
            }
            String name = query.group(1) == null || query.group(1).isEmpty() ? query.group(2) : query.group(1);
            if (seen.add(name)
                    && job.path("status").asText().equals("FAILED")
                    && job.path("numFailedTasks").asInt() > 0) {
                String error = "Its Spark job " + job.path("jobId").asLong() + " failed. The driver's log says why.";
                failed.add(new FailedQuery(name, query.group(3), error, now, null));
            }
        }
        return failed;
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
