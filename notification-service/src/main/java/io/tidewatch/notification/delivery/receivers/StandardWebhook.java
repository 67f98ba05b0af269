package io.tidewatch.notification.delivery.receivers;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

record StandardWebhook(Optional<String> secret) implements Vendor {
    record Body(String type, Instant timestamp, Alert data) {}

    @Override
    public Post post(URI url, UUID id, Alert alert, Instant now) {
        String body = Json.write(new Body(type(alert), alert.time(), alert));
        Map<String, String> headers = new HashMap<>(
                Map.of("webhook-id", id.toString(), "webhook-timestamp", Long.toString(now.getEpochSecond())));
        secret.ifPresent(key -> headers.put("webhook-signature", sign(key, id, now, body)));
        return new Post(url, headers, body);
    }

    private static String type(Alert alert) {
        return alert.rule().equals(Receiver.DIGEST)
                ? Receiver.DIGEST
                : alert.state() == Alert.State.FIRING ? "alert.firing" : "alert.resolved";
    }

    private static String sign(String key, UUID id, Instant now, String body) {
        try {
            return new Webhook(key).sign(id.toString(), now.getEpochSecond(), body);
        } catch (EmptyWebhookSecretException | WebhookSigningException e) {
            throw new IllegalStateException("the secret was checked at the start", e);
        }
    }

    /** Any other refusal may be a deployment in progress. */
    @Override
    public boolean isFinal(int status) {
        return status == 410;
    }
}
