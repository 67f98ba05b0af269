package io.tidewatch.events;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.InstantDeserializer;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Keeps times to what JSON and PostgreSQL both hold exactly. */
final class Times {
    private static final Instant LAST = Instant.parse("9999-12-31T00:00:00Z");

    private static final String FORM = "0000-00-00T00:00:00.000Z";

    /** Leaves every other form to Jackson's own reader. */
    static final class Reader extends JsonDeserializer<Instant> {
        @Override
        public Instant deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return hasOurForm(parser.getText())
                    ? parse(parser.getText())
                    : InstantDeserializer.INSTANT.deserialize(parser, context);
        }
    }

    private Times() {}

    /** As {@link Instant#parse}. That is slow, and an event has half a dozen times, so our own form is read by position. */
    static Instant parse(String text) {
        if (!hasOurForm(text)) {
            return Instant.parse(text);
        }
        return LocalDateTime.of(
                        number(text, 0, 4),
                        number(text, 5, 7),
                        number(text, 8, 10),
                        number(text, 11, 13),
                        number(text, 14, 16),
                        number(text, 17, 19),
                        number(text, 20, 23) * 1_000_000)
                .toInstant(ZoneOffset.UTC);
    }

    private static boolean hasOurForm(String text) {
        boolean fits = text.length() == FORM.length();
        for (int i = 0; fits && i < FORM.length(); i++) {
            fits = FORM.charAt(i) == '0'
                    ? text.charAt(i) >= '0' && text.charAt(i) <= '9'
                    : text.charAt(i) == FORM.charAt(i);
        }
        return fits;
    }

    private static int number(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    static Instant checked(@Nullable Instant time, String field) {
        if (time == null || time.isBefore(Instant.EPOCH) || time.isAfter(LAST)) {
            throw new IllegalArgumentException(field + " is missing or out of range");
        }
        return time.truncatedTo(ChronoUnit.MILLIS);
    }
}
