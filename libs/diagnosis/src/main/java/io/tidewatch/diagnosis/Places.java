package io.tidewatch.diagnosis;

import io.tidewatch.events.Cause;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a failure happened: what the engine says, or else what the messages name. */
final class Places {
    private static final Pattern SUBTASK = Pattern.compile(" \\(\\d{1,6}/\\d{1,6}\\)(?:#\\d| - execution #| \\(|$)");

    private static final List<Pattern> OPERATORS = List.of(
            Pattern.compile("(?:for operator|for task|of task|in task) (.{1,500}?) \\(\\d+/\\d+\\)"),
            Pattern.compile("OperatorCoordinator for '(.{1,500}?)' \\(operator"),
            Pattern.compile("state backend for (\\w{1,200}?)_[0-9a-f]{32}"),
            Pattern.compile("(?:state for|mismatch between checkpoint/savepoint state and new program\\. Cannot map"
                    + "|of the restored) operator ([0-9a-f]{32})"));

    private static final Pattern SPARK_TASK =
            Pattern.compile("\\(TID \\d+(?:, |\\) \\()([\\w.:-]{1,255}+),? executor (\\w{1,20})\\)");

    private static final List<Pattern> WORKERS = List.of(
            Pattern.compile("Task(?:Manager|Executor) with id ([\\w.:-]{0,254}\\w)"),
            Pattern.compile("task manager '([^'\\s]{1,255})"),
            Pattern.compile("TaskExecutor (?:[a-z.]{1,10}://\\w{1,20}@)?([\\w.-]{1,255}+:\\d+(?:-\\w{6})?)"),
            Pattern.compile("Worker (\\S{1,255}) is terminated"),
            Pattern.compile("containerID=(container_\\w{1,80})"),
            Pattern.compile("ExecutorLostFailure \\((executor \\w{1,20})"));

    private Places() {}

    static Optional<String> operator(Cause cause, String messages) {
        return Optional.ofNullable(cause.task()).map(Places::withoutSubtask).or(() -> first(OPERATORS, messages));
    }

    static Optional<String> worker(Cause cause, String messages) {
        return Optional.ofNullable(cause.worker())
                .or(() -> find(SPARK_TASK, messages).map(task -> "executor " + task.group(2) + " on " + task.group(1)))
                .or(() -> first(WORKERS, messages));
    }

    private static String withoutSubtask(String task) {
        Matcher subtask = SUBTASK.matcher(task);
        return subtask.find() && subtask.start() > 0 ? task.substring(0, subtask.start()) : task;
    }

    private static Optional<String> first(List<Pattern> patterns, String messages) {
        return patterns.stream()
                .flatMap(pattern -> find(pattern, messages).stream())
                .map(found -> found.group(1))
                .findFirst();
    }

    private static Optional<MatchResult> find(Pattern pattern, String messages) {
        return pattern.matcher(messages).results().findFirst();
    }
}
