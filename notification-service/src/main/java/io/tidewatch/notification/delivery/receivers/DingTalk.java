package io.tidewatch.notification.delivery.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.messages.Message;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A custom robot. */
record DingTalk(Optional<String> secret) implements ChatResultCodes.Chat {
    private static final int MAX_BODY = 20_000;

    /** Past its rate it blocks the robot for ten minutes. */
    private static final Duration BLOCK = Duration.ofMinutes(10);

    private static final ChatResultCodes CODES = new ChatResultCodes(
            "errcode",
            "errmsg",
            Map.of(-1, Duration.ZERO, 410_100, BLOCK, 130_101, BLOCK, 660_026, Duration.ofMinutes(1)));

    @Override
    public Post post(URI url, UUID id, Alert alert, Instant now) {
        List<String> mentions = Message.mentionsOf(alert);
        return new Post(
                secret.map(key -> signed(url, key, now.toEpochMilli())).orElse(url),
                body(
                        Message.fitting(alert, Message::withoutMentions, MAX_BODY, message -> body(message, mentions)),
                        mentions));
    }

    private static String body(Message message, List<String> mentions) {
        Map<String, Object> at =
                new HashMap<>(Map.of("isAtAll", mentions.stream().anyMatch(Message::isEveryone)));
        at.putAll(mentions.stream()
                .filter(id -> !Message.isEveryone(id))
                .collect(groupingBy(id -> Message.isPhoneNumber(id) ? "atMobiles" : "atUserIds")));
        return Json.write(Map.of("msgtype", "text", "text", Map.of("content", message.text()), "at", at));
    }

    private static URI signed(URI url, String key, long millis) {
        String sign = URLEncoder.encode(Hmac.sha256InBase64(key, millis + "\n" + key), UTF_8);
        return URI.create(url + (url.getRawQuery() == null ? "?" : "&") + "timestamp=" + millis + "&sign=" + sign);
    }

    @Override
    public ChatResultCodes codes() {
        return CODES;
    }

    /** 20 a minute. */
    @Override
    public Duration minInterval() {
        return Duration.ofMillis(3_300);
    }
}
