package io.tidewatch.notification.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Base64;
import java.util.UUID;

/** The sort key of a page's last item. Unlike an offset, it skips and repeats nothing while the list grows. */
public record Cursor(String sortKey, String id) {
    public static Cursor of(Instant time, UUID id) {
        return new Cursor(time.toString(), id.toString());
    }

    public String encode() {
        return Base64.getUrlEncoder().withoutPadding().encodeToString((sortKey + "\0" + id).getBytes(UTF_8));
    }

    public static Cursor decode(String text) {
        try {
            String[] parts = new String(Base64.getUrlDecoder().decode(text), UTF_8).split("\0", -1);
            if (parts.length == 2) {
                return new Cursor(parts[0], parts[1]);
            }
        } catch (IllegalArgumentException e) {
            throw foreign();
        }
        throw foreign();
    }

    static ProblemException foreign() {
        return ProblemException.badRequest("cursor must be the \"next\" of an earlier page of this list.");
    }
}
