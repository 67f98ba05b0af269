package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.UUID;

/** What has become of an order. {@code id} is the recovery's. */
public record RecoveryReported(UUID id, Outcome outcome, String detail, Instant reportedAt) implements Event {
    public enum Outcome {
        /** It is being carried out. Every other outcome is final. */
        @JsonProperty("claimed")
        CLAIMED,
        @JsonProperty("submitted")
        SUBMITTED,
        /** Nothing was tried. */
        @JsonProperty("refused")
        REFUSED,
        @JsonProperty("failed")
        FAILED,
        /** The job may have been started. */
        @JsonProperty("unknown")
        UNKNOWN
    }

    public RecoveryReported {
        requireNonNull(id, "id");
        requireNonNull(outcome, "outcome");
        detail = Text.message(requireNonNull(detail, "detail"));
        reportedAt = Times.checked(reportedAt, "reportedAt");
    }

    @Override
    public String key() {
        return id.toString();
    }

    @Override
    public Instant time() {
        return reportedAt;
    }
}
