package io.tidewatch.notification.delivery.receivers;

import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.messages.Message;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** A custom bot of Feishu or Lark. */
record Feishu(Optional<String> secret) implements ChatResultCodes.Chat {
    private static final int MAX_BODY = 20_000;
    private static final Duration PAUSE = Duration.ofSeconds(10);
    private static final ChatResultCodes CODES =
            new ChatResultCodes("code", "msg", Map.of(11_232, PAUSE, 11_233, PAUSE, 99_991_400, PAUSE));

    @Override
    public Post post(URI url, UUID id, Alert alert, Instant now) {
        String mentions = Message.mentionsOf(alert).stream()
                .map(user -> "\n<at user_id=\"" + (Message.isEveryone(user) ? "all" : user) + "\"></at>")
                .collect(joining());
        Function<Message, String> body = message -> body(message.text() + mentions, now);
        return new Post(url, body.apply(Message.fitting(alert, Message::withoutMentions, MAX_BODY, body)));
    }

    private String body(String text, Instant now) {
        Map<String, Object> body = new HashMap<>(Map.of("msg_type", "text", "content", Map.of("text", text)));
        String seconds = Long.toString(now.getEpochSecond());
        secret.ifPresent(key ->
                body.putAll(Map.of("timestamp", seconds, "sign", Hmac.sha256InBase64(seconds + "\n" + key, ""))));
        return Json.write(body);
    }

    @Override
    public ChatResultCodes codes() {
        return CODES;
    }

    /** 100 a minute. */
    @Override
    public Duration minInterval() {
        return Duration.ofMillis(650);
    }
}
