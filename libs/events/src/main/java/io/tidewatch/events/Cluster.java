package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * One JobManager or Spark driver. Its id is stable; its address is not.
 *
 * @param source the configured source that found it
 * @param address its REST endpoint, which never holds credentials. Empty while it has none that we know of.
 * @param application null unless it runs on YARN
 * @param deployment null unless it was found in Kubernetes
 */
public record Cluster(
        String id,
        String source,
        String engine,
        String address,
        @Nullable Application application,
        @Nullable Deployment deployment) {
    public static final String FLINK = "flink";
    public static final String SPARK = "spark";

    public Cluster {
        id = Text.name(requireNonNull(id, "id"));
        source = Text.name(requireNonNull(source, "source"));
        engine = Text.name(requireNonNull(engine, "engine"));
        address = Text.message(requireNonNull(address, "address"));
    }

    public Cluster(String id, String source, String engine, String address) {
        this(id, source, engine, address, null, null);
    }

    /** Outside Kubernetes, always steady. */
    public Deployment.Phase phase() {
        return deployment == null ? Deployment.Phase.STEADY : deployment.phase();
    }

    /** Null unless YARN or Kubernetes has told. */
    public @Nullable Crashes crashes() {
        return application != null ? application.crashes() : deployment != null ? deployment.crashes() : null;
    }
}
