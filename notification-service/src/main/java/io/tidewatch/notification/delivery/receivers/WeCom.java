package io.tidewatch.notification.delivery.receivers;

import static java.util.stream.Collectors.groupingBy;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.messages.Message;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** A group bot. */
final class WeCom implements ChatResultCodes.Chat {
    private static final int MAX_TEXT = 2_048;
    private static final ChatResultCodes CODES = new ChatResultCodes(
            "errcode",
            "errmsg",
            Map.of(-1, Duration.ZERO, 45_009, Duration.ofMinutes(1), 45_033, Duration.ofSeconds(10)));

    @Override
    public Post post(URI url, UUID id, Alert alert, Instant now) {
        Message message = Message.fitting(alert, Message::withoutMentions, MAX_TEXT, Message::text);
        Map<String, Object> text = new HashMap<>(Map.of("content", message.text()));
        text.putAll(Message.mentionsOf(alert).stream()
                .map(user -> Message.isEveryone(user) ? "@all" : user)
                .collect(groupingBy(user -> Message.isPhoneNumber(user) ? "mentioned_mobile_list" : "mentioned_list")));
        return new Post(url, Json.write(Map.of("msgtype", "text", "text", text)));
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
