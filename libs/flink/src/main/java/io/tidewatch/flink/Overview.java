package io.tidewatch.flink;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.JobState;
import io.tidewatch.replies.BadReplyException;
import io.tidewatch.replies.Reply;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The reply to {@code /jobs/overview}. A row that cannot be read costs only its own job.
 *
 * @param jobs by job id
 * @param unreadable why a job's row could not be read, by job id
 * @param complete false if some row had no readable id
 * @param engineTime what the JobManager's clock showed, as a live job's start and duration tell
 */
public record Overview(
        Map<String, JobRow> jobs,
        Map<String, String> unreadable,
        boolean complete,
        @Nullable Instant engineTime) {
    public static final String PATH = "/jobs/overview";

    /** Keeps the set of live jobs within one Kafka record. */
    static final int MAX_JOBS = 20_000;

    /** An id goes into request paths, where a slash or a dot could lead to a route that cancels a job. */
    private static final Pattern JOB_ID = Pattern.compile("[0-9A-Za-z_-]{1,36}");

    /** From the reply to {@code /jobs/<id>}, which has the time even if the job has ended. */
    public static Instant readEngineTime(byte[] jobReply) {
        return Reply.requiredTime(Reply.parse(jobReply), "now");
    }

    public static Overview read(byte[] body) {
        JsonNode rows = Reply.field(Reply.parse(body), "jobs", JsonNode::isArray);
        if (rows.size() > MAX_JOBS) {
            throw new BadReplyException("the reply lists more than " + MAX_JOBS + " jobs");
        }
        Map<String, JobRow> jobs = new LinkedHashMap<>();
        Map<String, String> unreadable = new HashMap<>();
        boolean complete = true;
        Instant engineTime = null;
        for (JsonNode row : rows) {
            String id = row.path("jid").textValue();
            if (id == null || !JOB_ID.matcher(id).matches()) {
                complete = false;
                continue;
            }
            try {
                JobRow job = JobRow.read(id, row);
                // Where an id was used again, Flink's other routes are about the newer job.
                jobs.merge(id, job, BinaryOperator.maxBy(comparing(JobRow::startedAt)));
                long duration = row.path("duration").asLong();
                if (job.state() == JobState.RUNNING && duration > 0) {
                    engineTime = job.startedAt().plusMillis(duration);
                }
            } catch (BadReplyException e) {
                unreadable.put(id, String.valueOf(e.getMessage()));
            }
        }
        if (!complete && jobs.isEmpty() && unreadable.isEmpty()) {
            throw new BadReplyException("the reply has no usable \"jid\"");
        }
        return new Overview(jobs, unreadable, complete, engineTime);
    }

    public boolean lists(String jobId) {
        return jobs.containsKey(jobId) || unreadable.containsKey(jobId);
    }
}
