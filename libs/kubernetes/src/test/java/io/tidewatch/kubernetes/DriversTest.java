package io.tidewatch.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.settings.Configuration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriversTest {
    private static final Instant NOW = Instant.parse("2026-03-01T13:00:00Z");
    private static final String RUNNING = "phase: Running, podIP: 10.0.0.7";

    private final Drivers drivers = new Drivers(
            "k8s",
            Configuration.of(Map.of("tidewatch.sources.k8s.type", "kubernetes"), Map.of())
                    .settings()
                    .sources()
                    .get("k8s"));

    private static Pod pod(int minute, String label, String metadata, String status) {
        return new KubernetesSerialization().unmarshal("""
                metadata: {name: clicks-driver, namespace: web, uid: u%1$d, creationTimestamp: '2026-03-01T12:0%1$d:00Z', labels: {spark-app-name: plain, %2$s}, %3$s}
                spec: {containers: [{name: proxy}, {name: spark-kubernetes-driver, ports: [{name: spark-ui, containerPort: 4045}]}]}
                status: {%4$s}
                """.formatted(minute, label, metadata, status), Pod.class);
    }

    private static String ended(int code) {
        return RUNNING
                + ", containerStatuses: [{name: spark-kubernetes-driver, state: {terminated: {exitCode: %d, reason: Error, finishedAt: '2026-03-01T12:30:00Z'}}}]"
                        .formatted(code);
    }

    private List<Cluster> list(Set<String> known, Pod... pods) {
        return drivers.clusters(List.of(pods), known, NOW);
    }

    @ParameterizedTest
    @CsvSource({
        "'', plain",
        "sparkoperator.k8s.io/app-name: clicks, clicks",
        "spark.operator/spark-app-name: clicks, clicks"
    })
    void aDriverIsNamedAfterItsOperatorsResource(String label, String name) {
        assertThat(list(Set.of(), pod(1, label, "", RUNNING)))
                .singleElement()
                .extracting(
                        Cluster::id,
                        Cluster::address,
                        cluster -> cluster.deployment().name())
                .containsExactly("k8s/web/clicks-driver/u1", "http://10.0.0.7:4045", name);
    }

    @Test
    void aPodThatEndedUnseenCountsOnceAndOnlyAsItsJobsLatestFailure() {
        Pod failed = pod(1, "", "", ended(1));
        assertThat(list(Set.of(), pod(1, "", "", ended(0)))).isEmpty();
        assertThat(list(Set.of(), failed, pod(2, "", "", ended(0)))).isEmpty();
        assertThat(drivers.clusters(List.of(failed), Set.of(), NOW.plusSeconds(86_400)))
                .isEmpty();

        assertThat(list(Set.of(), failed)).hasSize(1);
        assertThat(list(Set.of("k8s/web/clicks-driver/u1"), failed)).isEmpty();
        assertThat(list(Set.of(), failed)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1   | false | false | FAILED   | exit code 1
            0   | false | false | FINISHED | exit code 0
            143 | true  | false | CANCELED | was deleted
            143 | false | false | FAILED   | exit code 143
            1   | true  | false | FAILED   | exit code 1
            143 | true  | true  | FAILED   | Evicted: PreemptionByScheduler
            """)
    void itsEndIsWhatItsPodSaid(int code, boolean deleted, boolean evicted, String outcome, String words) {
        Deployment deployment = list(Set.of(), pod(1, "", "", RUNNING)).get(0).deployment();
        Pod last = pod(
                1,
                "",
                deleted ? "deletionTimestamp: '2026-03-01T12:30:01Z', deletionGracePeriodSeconds: 0" : "",
                ended(code)
                        + (evicted
                                ? ", conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler, lastTransitionTime: '2026-03-01T12:29:50Z'}]"
                                : ""));

        var ending = Drivers.endingOf(deployment, List.of(pod(2, "", "", RUNNING)), List.of(last), NOW);

        assertThat(ending.outcome()).hasToString(outcome);
        assertThat(ending.diagnostics()).contains(words);
    }
}
