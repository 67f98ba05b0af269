package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster's own settings say.
 *
 * @param session it outlives its jobs
 * @param archives it writes an archive when a job ends
 * @param uploads null if it takes none, or has not said
 * @param flatCheckpoints its jobs write straight into the checkpoint root, with no directory of their own
 * @param hidesOutcome it exits with its job, and YARN or Kubernetes then shows the same for a failure as for a clean stop
 * @param plugin null if it does not have the JobManager plugin
 * @param version of its engine. Null if it has not said.
 * @param resubmitsItsJob it is an application without high availability, so each new JobManager starts the job as it was deployed
 * @param uncoveredTokens those from its submission that its grant does not replace
 */
@RecordBuilder
public record Setup(
        boolean session,
        TokenSupply tokenSupply,
        boolean archives,
        @Nullable Uploads uploads,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean flatCheckpoints,
        boolean hidesOutcome,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Plugin plugin,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String version,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean resubmitsItsJob,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<TokenTimes> uncoveredTokens)
        implements SetupBuilder.With {
    /** Whether the signals of the JobManager plugin arrive. */
    public enum Plugin {
        @JsonProperty("working")
        WORKING,
        @JsonProperty("quiet")
        QUIET
    }

    /** Where its jobs' HDFS tokens come from. */
    public enum TokenSupply {
        KEYTAB,
        PLUGIN,
        /** Only from the submission, and YARN renews that one. */
        RENEWED,
        /** Only from the submission, and nobody can renew that one. */
        UNRENEWED
    }

    public Setup {
        requireNonNull(tokenSupply, "tokenSupply");
        uncoveredTokens = uncoveredTokens == null ? List.of() : List.copyOf(uncoveredTokens);
        version = version == null ? null : Text.name(version);
    }
}
