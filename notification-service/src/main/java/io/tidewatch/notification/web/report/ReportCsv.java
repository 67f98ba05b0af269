package io.tidewatch.notification.web.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import io.tidewatch.events.JobLabels;
import io.tidewatch.messages.Report;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report's jobs as CSV, one a row. */
public final class ReportCsv {
    private static final CsvMapper MAPPER = new CsvMapper();

    /** A spreadsheet would run such a cell as a formula, and whoever submits a job chooses its name. */
    private static final Pattern FORMULA = Pattern.compile("\\s*[=+@-]|[\\t\\r]");

    private static final List<Object> HEADER = List.of(
            "name",
            "source",
            "scope",
            "labels",
            "failures",
            "restarts",
            "pages",
            "uptimeMs",
            "downtimeMs",
            "unknownMs",
            "availability",
            "timeToAcknowledgeMs",
            "timeToRecoverMs",
            "categories");

    private ReportCsv() {}

    public static String of(Report report) {
        try {
            return MAPPER.writeValueAsString(
                    Stream.concat(Stream.of(HEADER), report.items().stream().map(ReportCsv::row))
                            .toList());
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<Object> row(Report.Item job) {
        return List.of(
                text(job.name()),
                text(job.source()),
                text(job.scope()),
                text(JobLabels.inWords(job.labels())),
                job.failures(),
                job.restarts(),
                job.pages(),
                job.uptimeMs(),
                job.downtimeMs(),
                job.unknownMs(),
                orEmpty(job.availability()),
                orEmpty(job.timeToAcknowledgeMs()),
                orEmpty(job.timeToRecoverMs()),
                job.categories().entrySet().stream().map(Object::toString).collect(joining(", ")));
    }

    private static String text(String value) {
        return FORMULA.matcher(value).lookingAt() ? "'" + value : value;
    }

    private static Object orEmpty(@Nullable Number value) {
        return value == null ? "" : value;
    }
}
