package io.tidewatch.notification.routing;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tidewatch.events.Severity;
import io.tidewatch.settings.NamePattern;
import io.tidewatch.settings.RuleType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** For a time, nobody is told of the alerts that it matches. */
public record Silence(
        UUID id,
        Match match,
        String reason,
        @Nullable String createdBy,
        Instant startsAt,
        Instant endsAt,
        @Nullable String endedBy) {
    /**
     * All that is given has to fit.
     *
     * @param job a job's exact name
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Match(
            @Nullable String source,
            @Nullable String job,
            @Nullable String jobPattern,
            @Nullable String user,
            @Nullable String queue,
            @Nullable String tag,
            @Nullable String rule,
            @Nullable Severity severity) {
        public Selector selector() {
            return new Selector(
                    listed(source),
                    Optional.ofNullable(job)
                            .map(NamePattern::exactly)
                            .or(() -> Optional.ofNullable(jobPattern).map(NamePattern::parse)),
                    listed(user),
                    listed(queue),
                    listed(tag),
                    Optional.ofNullable(rule)
                            .map(name -> RuleType.named(name).stream().toList()),
                    listed(severity));
        }

        private static <T> Optional<List<T>> listed(@Nullable T value) {
            return value == null ? Optional.empty() : Optional.of(List.of(value));
        }
    }
}
