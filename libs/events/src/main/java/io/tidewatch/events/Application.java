package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The YARN application that a cluster runs in. The cluster's id is the application's.
 *
 * @param attempt counts its JobManagers, from 1
 * @param hidden YARN's ACLs keep its address and its diagnostics from us
 * @param tokenLimits null where HDFS needs no token, or has not said how long one lives
 * @param crashes null if an older poller listed it
 */
public record Application(
        String name,
        String user,
        String queue,
        List<String> tags,
        Instant startedAt,
        int attempt,
        boolean hidden,
        String pageUrl,
        String logsUrl,
        @Nullable TokenLimits tokenLimits,
        @Nullable Crashes crashes) {
    private static final int MAX_TAGS = 50;

    /** When the HDFS token that it was submitted with dies: if nobody renews it, and even if someone does. */
    public record TokenLimits(Instant lapsesAt, Instant endsAt) {
        public TokenLimits {
            lapsesAt = Times.checked(lapsesAt, "lapsesAt");
            endsAt = Times.checked(endsAt, "endsAt");
        }
    }

    public Application {
        name = Text.name(requireNonNull(name, "name"));
        user = Text.name(requireNonNull(user, "user"));
        queue = Text.name(requireNonNull(queue, "queue"));
        tags = requireNonNull(tags, "tags").stream()
                .map(Text::name)
                .sorted()
                .limit(MAX_TAGS)
                .toList();
        startedAt = Times.checked(startedAt, "startedAt");
        pageUrl = Text.message(requireNonNull(pageUrl, "pageUrl"));
        logsUrl = Text.message(requireNonNull(logsUrl, "logsUrl"));
    }
}
