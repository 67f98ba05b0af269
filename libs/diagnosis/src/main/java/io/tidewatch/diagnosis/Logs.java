package io.tidewatch.diagnosis;

import io.tidewatch.events.Cause;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the failure in a file that a person saved, which may be a whole log. */
public final class Logs {
    /** The time and the level that start a log entry, in either order. */
    private static final Pattern ENTRY = Pattern.compile("(?:[^a-zA-Z]{0,12}|.{0,60}?\\| *|.{0,12}\\dT)"
            + "(?:\\d\\d:\\d\\d:\\d\\d.{0,60}?\\b(TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\\b)"
            + "|(?:\\[[^\\]]{1,80}\\] )?\\[?(TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[\\] ]");

    private static final Pattern EXCEPTION =
            Pattern.compile("(?<= )[a-z]\\w{0,40}+\\.[\\w$.]{1,300}+(?<=Exception|Error)");

    /** How Flink and Spark log the failure of a job or a task. */
    private static final List<String> FAILED = List.of(
            " to FAILED",
            " to FAILING",
            "terminal state FAILED",
            "terminated with error",
            "User class threw",
            "Fatal error",
            "Error running job");

    private Logs() {}

    /** The last trace that was logged as a job's failure, or else as an error, or else at all. Or else the whole text. */
    public static Cause failureIn(String text) {
        List<String> lines = TraceLines.of(inJson(text).orElse(text));
        List<String> best = lines;
        int bestRank = 0;
        int start = 0;
        for (int end = 1; end <= lines.size(); end++) {
            if (end == lines.size() || ENTRY.matcher(lines.get(end)).lookingAt()) {
                List<String> entry = lines.subList(start, end);
                int rank = rank(entry);
                if (rank > 0 && rank >= bestRank) {
                    best = withoutLogLine(entry);
                    bestRank = rank;
                }
                start = end;
            }
        }
        return Cause.of(String.join("\n", best), null);
    }

    /** The last JSON string that holds a trace, as in a JSON log or a saved reply of Flink. */
    private static Optional<String> inJson(String text) {
        int frame = text.lastIndexOf("\\n\\tat ");
        if (frame < 0 || text.contains("\n\tat ")) {
            return Optional.empty();
        }
        int start = frame;
        while (start > 0 && !isQuote(text, start - 1)) {
            start--;
        }
        int end = frame;
        while (end < text.length() && !isQuote(text, end)) {
            end++;
        }
        return Optional.of(text.substring(start, end)
                .replace("\\r", "")
                .replace("\\n", "\n")
                .replace("\\t", "\t")
                .replace("\\\"", "\""));
    }

    private static boolean isQuote(String text, int at) {
        return text.charAt(at) == '"' && (at == 0 || text.charAt(at - 1) != '\\');
    }

    private static int rank(List<String> entry) {
        if (entry.stream()
                .map(String::strip)
                .noneMatch(line -> TraceLines.isJavaFrame(line) || TraceParser.startsTrace(line))) {
            return 0;
        }
        String first = entry.get(0);
        Matcher logged = ENTRY.matcher(first);
        if (FAILED.stream().anyMatch(first::contains)) {
            return 3;
        }
        return !logged.lookingAt()
                        || logged.group().contains("ERROR")
                        || logged.group().contains("FATAL")
                ? 2
                : 1;
    }

    private static List<String> withoutLogLine(List<String> entry) {
        if (entry.size() < 2 || !ENTRY.matcher(entry.get(0)).lookingAt()) {
            return entry;
        }
        List<String> rest = entry.subList(1, entry.size());
        if (TraceParser.startsTrace(rest.get(0).strip())) {
            return rest;
        }
        // The exception starts on the log's own line.
        Matcher exception = EXCEPTION.matcher(entry.get(0));
        return exception.find()
                ? Stream.concat(Stream.of(entry.get(0).substring(exception.start())), rest.stream())
                        .toList()
                : entry;
    }
}
