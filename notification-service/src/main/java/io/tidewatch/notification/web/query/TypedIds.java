package io.tidewatch.notification.web.query;

import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.ProblemException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Finds the id that a person means by its first characters. A whole id is not looked up. */
public record TypedIds(Handle handle) {
    private static final String LOWEST = "00000000-0000-0000-0000-000000000000";
    private static final String HIGHEST = LOWEST.replace('0', 'f');
    private static final int SHORTEST = 4;

    public UUID alert(String typed) {
        return find("alert", typed);
    }

    public UUID silence(String typed) {
        return find("silence", typed);
    }

    public UUID delivery(String typed) {
        return find("delivery", typed);
    }

    /** For a filter. */
    public @Nullable UUID alert(String parameter, @Nullable String value) {
        String typed = Params.search(value);
        if (typed != null && !isStartOfAnId(typed)) {
            throw ProblemException.badRequest(parameter + " must be an alert's id, or its first 4 characters or more.");
        }
        return typed == null ? null : alert(typed);
    }

    private static boolean isStartOfAnId(String typed) {
        return typed.length() >= SHORTEST && LOWEST.startsWith(typed.replaceAll("\\p{XDigit}", "0"));
    }

    private UUID find(String table, String typed) {
        String start = typed.strip().toLowerCase(Locale.ROOT);
        if (!isStartOfAnId(start)) {
            throw ProblemException.noSuch(table);
        }
        if (start.length() == LOWEST.length()) {
            return UUID.fromString(start);
        }
        List<UUID> found = handle.select(
                        "SELECT id FROM " + table + " WHERE id BETWEEN ? AND ? LIMIT 2",
                        UUID.fromString(start + LOWEST.substring(start.length())),
                        UUID.fromString(start + HIGHEST.substring(start.length())))
                .mapTo(UUID.class)
                .list();
        if (found.size() > 1) {
            throw ProblemException.conflict("Several ids start with " + start + ". Give more characters.", null);
        }
        return found.stream().findFirst().orElseThrow(() -> ProblemException.noSuch(table));
    }
}
