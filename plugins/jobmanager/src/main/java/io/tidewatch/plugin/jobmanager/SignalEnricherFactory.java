package io.tidewatch.plugin.jobmanager;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.failure.FailureEnricher;
import org.apache.flink.core.failure.FailureEnricherFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Flink calls it once, in a JobManager only. It takes its settings from those of the {@link SignalReporter}. */
public final class SignalEnricherFactory implements FailureEnricherFactory {
    private static final Logger LOG = LoggerFactory.getLogger(SignalEnricherFactory.class);

    static final String PREFIX = "metrics.reporter.tidewatch.";

    /** The reporter does not get Flink's configuration, and has another class loader. So it reads the name from here. */
    static final String CLUSTER_PROPERTY = "io.tidewatch.plugin.cluster";

    @Override
    public FailureEnricher createFailureEnricher(Configuration configuration) {
        Map<String, String> settings = configuration.toMap();
        if (!settings.getOrDefault("jobmanager.failure-enrichers", "").contains(SignalEnricher.class.getName())) {
            // Flink asks every factory that it finds, and then drops the enrichers that are not named.
            return new SignalEnricher(signal -> {});
        }
        try {
            String cluster = clusterName(settings, System.getenv());
            SignalSender sender = new SignalSender(
                    settings.getOrDefault(PREFIX + "url", ""), settings.getOrDefault(PREFIX + "token", ""), cluster);
            System.setProperty(CLUSTER_PROPERTY, cluster);
            return new SignalEnricher(sender::send);
        } catch (IllegalArgumentException e) {
            LOG.warn("The Tidewatch plugin is off: {}", e.getMessage());
            return new SignalEnricher(signal -> {});
        }
    }

    /** Empty outside YARN and Kubernetes, where the source has only one cluster. */
    static String clusterName(Map<String, String> settings, Map<String, String> environment) {
        String deployment = settings.get("kubernetes.cluster-id");
        String found = deployment == null
                ? environment.getOrDefault("_APP_ID", "")
                : settings.getOrDefault("kubernetes.namespace", "default") + "/" + deployment;
        return settings.getOrDefault(PREFIX + "cluster", found);
    }
}
