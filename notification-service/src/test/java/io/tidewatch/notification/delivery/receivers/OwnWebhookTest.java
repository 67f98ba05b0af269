package io.tidewatch.notification.delivery.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Alert;
import io.tidewatch.notification.Timeline;
import io.vertx.mutiny.core.Vertx;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class OwnWebhookTest {
    @Test
    void itTakesASignedMessageUntilItIsClosed() throws InterruptedException {
        Alert alert = new Timeline()
                .report(Timeline.Job.running("a", "orders", 0).failed("Boom"))
                .alerts()
                .get(0);
        Vertx vertx = Vertx.vertx();
        try {
            OwnWebhook webhook = OwnWebhook.open(vertx, Clock.systemUTC());
            assertThat(webhook.receiver().send(alert.id(), alert)).isEqualTo(new Outcome.Delivered("HTTP 204"));

            webhook.close();
            assertThat(webhook.receiver().send(alert.id(), alert)).isInstanceOf(Outcome.Failed.class);
        } finally {
            vertx.closeAndAwait();
        }
    }
}
