package io.tidewatch.notification.api;

import jakarta.ws.rs.QueryParam;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code limit} and {@code cursor} of a list. */
public final class Paging {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1_000;

    @QueryParam("limit")
    @Nullable
    String limit;

    @QueryParam("cursor")
    @Nullable
    String cursor;

    /** The start of a list. */
    public static Paging first(int limit) {
        Paging paging = new Paging();
        paging.limit = Integer.toString(limit);
        return paging;
    }

    public Paging atMost(int most) {
        Paging paging = first(Math.min(most, limit()));
        paging.cursor = cursor;
        return paging;
    }

    /** For a short list that is in memory, and sorted by its key. */
    public <T> Page<T> of(Stream<T> sorted, Function<T, String> key) {
        String after = cursor().map(Cursor::sortKey).orElse("");
        List<T> rest =
                sorted.filter(item -> key.apply(item).compareTo(after) > 0).toList();
        return rest.size() <= limit()
                ? new Page<>(rest, null)
                : new Page<>(rest.subList(0, limit()), new Cursor(key.apply(rest.get(limit() - 1)), "").encode());
    }

    int limit() {
        if (limit == null || limit.isEmpty()) {
            return DEFAULT_LIMIT;
        }
        int value = limit.matches("\\d{1,9}") ? Integer.parseInt(limit) : 0;
        if (value < 1 || value > MAX_LIMIT) {
            throw ProblemException.badRequest("limit must be a number from 1 to " + MAX_LIMIT + ".");
        }
        return value;
    }

    Optional<Cursor> cursor() {
        return cursor == null || cursor.isEmpty() ? Optional.empty() : Optional.of(Cursor.decode(cursor));
    }
}
