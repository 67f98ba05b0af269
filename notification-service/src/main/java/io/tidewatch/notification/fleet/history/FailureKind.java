package io.tidewatch.notification.fleet.history;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Ids;
import java.util.UUID;
import java.util.regex.Pattern;

/** Tells whether two failures are the same problem. It is stored, so it must not depend on the catalogue or the settings. */
public final class FailureKind {
    /** A value in quotes, or a word with a digit in it: ids, counts, times, ports and numbered hosts. */
    private static final Pattern VARIES =
            Pattern.compile("\"[^\"\n]{0,200}+\"|(?<!\\w)'[^'\n]{0,200}+'|(?<![\\w-])(?=[\\w-]*\\d)[\\w-]++");

    private static final Pattern PLATFORM_FRAME =
            Pattern.compile("\tat (javax?|jdk|sun|scala|org\\.apache\\.(flink|spark))\\.");

    private FailureKind() {}

    /** From the root cause's words, and the method that led to it, since "Connection refused" alone could be anything. */
    public static UUID of(Cause cause) {
        String method = cause.trace()
                .substring(Math.max(0, cause.trace().lastIndexOf("\nCaused by: ")))
                .lines()
                .filter(line -> line.startsWith("\tat ")
                        && !PLATFORM_FRAME.matcher(line).lookingAt())
                .findFirst()
                // The line moves with each release of the job, and generated classes are numbered.
                .map(frame -> frame.split("\\(", 2)[0].replaceAll("\\d", ""))
                .orElse("");
        return Ids.of(VARIES.matcher(cause.summary()).replaceAll("#"), method);
    }
}
