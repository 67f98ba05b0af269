package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Topic;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Two replicas of the notification service, of which one is stuck in a transaction about one source. All events are in one partition. */
class SourcesApartIT {
    @Test
    void anotherSourceIsStillToldAndCanBeAcknowledgedOnEitherReplica() throws Exception {
        try (ScriptedCluster east = new ScriptedCluster();
                ScriptedCluster west = new ScriptedCluster();
                Rig rig = new Rig("apart")
                        .set("topics.partitions", "1")
                        .source("east", east.url())
                        .source("west", west.url())
                        .start()) {
            ApiClient second = new ApiClient(SandboxPorts.free());
            Stores.start(rig.service("notification-service", second.port()));
            east.submit("orders").fail("Boom");
            rig.hook.await("orders", "job-failed firing");
            rig.settle();

            CompletableFuture<Integer> stuck;
            try (Connection holder = rig.connect();
                    Statement statement = holder.createStatement()) {
                holder.setAutoCommit(false);
                statement.execute("SELECT FROM notification.alert WHERE rule = 'job-failed' FOR UPDATE");
                stuck = CompletableFuture.supplyAsync(
                        () -> acknowledge(rig, second, "orders"), task -> new Thread(task).start());
                Wait.until(() -> assertThat(
                                rig.sql(
                                        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"))
                        .isNotEmpty());

                east.submit("payments").fail("Boom");
                Wait.until(() -> assertThat(rig.topics.read(Topic.JOBS))
                        .anyMatch(record -> record.value().contains("payments")
                                && record.value().contains("Boom")));

                for (ApiClient replica : List.of(rig.api, second)) {
                    String job = "clicks-" + replica.port();
                    west.submit(job).fail("Boom");
                    rig.hook.await(job, "job-failed firing");
                    assertThat(acknowledge(rig, replica, job)).isEqualTo(200);
                }
                assertThat(stuck).isNotDone();
                assertThat(rig.hook.told("payments")).isEmpty();
            }
            assertThat(stuck).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(200);
            rig.hook.await("payments", "job-failed firing");
            rig.settle();
            assertThat(rig.hook.withoutUpdates().stream()
                            .filter(request -> request.what().equals("job-failed firing")))
                    .hasSize(4);
        }
    }

    private static int acknowledge(Rig rig, ApiClient replica, String job) {
        return replica.post(
                        "/api/v1/alerts/"
                                + rig.hook.about(job).get(0).alert().path("id").asText() + "/acknowledge",
                        "{}")
                .statusCode();
    }
}
