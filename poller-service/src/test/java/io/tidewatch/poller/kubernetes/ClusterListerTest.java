package io.tidewatch.poller.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterDiscovered;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Deployment.Phase;
import io.tidewatch.events.Ending;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterListerTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    private static final Cluster BLUE = half("orders-blue", "orders", Phase.STEADY);

    private final ClusterLister lister = new ClusterLister(
            namespace -> true, (gone, now) -> Ending.unlisted("Its cluster was deleted from Kubernetes.", now));

    private static Cluster half(String name, String owner, Phase phase) {
        Deployment deployment =
                new Deployment("flink", name, NOW, phase, null, owner, null, false, List.of(), false, Map.of(), null);
        return new Cluster("k8s/flink/" + name, "k8s", Cluster.FLINK, "", null, deployment);
    }

    private Ending endOfBlue(Cluster... present) {
        return lister.list(List.of(present), Map.of(BLUE.id(), new ClusterDiscovered(BLUE, NOW)), NOW).stream()
                .filter(entry -> entry.key().equals(BLUE.id()))
                .findFirst()
                .orElseThrow()
                .ending();
    }

    @Test
    void oneEmptyListingEndsNothing() {
        assertThat(endOfBlue()).isNull();
        assertThat(endOfBlue(BLUE)).isNull();
        assertThat(endOfBlue()).isNull();
        assertThat(endOfBlue().outcome()).isEqualTo(Ending.Outcome.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({"orders, STEADY, CANCELED", "orders, STOPPED, UNKNOWN", "refunds, STEADY, UNKNOWN"})
    void blueIsStoppedAndNotLostWhereItsGreenGoesOn(String owner, Phase phase, Ending.Outcome outcome) {
        Cluster green = half(owner + "-green", owner, phase);
        endOfBlue(green);

        assertThat(endOfBlue(green).outcome()).isEqualTo(outcome);
    }
}
