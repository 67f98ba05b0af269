package io.tidewatch.flink;

import io.tidewatch.events.JobLabels;
import io.tidewatch.events.JobState;
import io.tidewatch.replies.Reply;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The reply to {@code /jobs/<id>/config}.
 *
 * @param labels those among its global job parameters
 */
public record JobConfig(Map<String, String> labels) implements JobDetail {
    public static final JobConfig NONE = new JobConfig(Map.of());

    public static JobConfig read(byte[] body) {
        return new JobConfig(JobLabels.among(Reply.parse(body)
                .at("/execution-config/user-config")
                .propertyStream()
                .map(parameter ->
                        Map.entry(parameter.getKey(), parameter.getValue().asText()))));
    }

    /** Null where they are not known: Flink shows no parameters for a job that failed before it had a graph. */
    public @Nullable Map<String, String> labelsIn(JobState state) {
        return labels.isEmpty() && state == JobState.FAILED ? null : labels;
    }
}
