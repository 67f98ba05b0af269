package io.tidewatch.notification.web.query;

import io.tidewatch.notification.web.ProblemException;
import jakarta.ws.rs.QueryParam;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code limit} and {@code cursor} of a list. */
public record Paging(
        @QueryParam("limit") @Nullable String limit,
        @QueryParam("cursor") @Nullable String cursor) {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1_000;

    /** The start of a list. */
    public static Paging first(int limit) {
        return new Paging(Integer.toString(limit), null);
    }

    /** Every item of a list, read a page at a time. */
    public static <T> List<T> all(Function<Paging, Page<T>> list) {
        List<T> items = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            Page<T> page = list.apply(new Paging(Integer.toString(MAX_LIMIT), cursor));
            items.addAll(page.items());
            cursor = page.next();
        }
        return items;
    }

    public Paging atMost(int most) {
        return new Paging(Integer.toString(Math.min(most, size())), cursor);
    }

    /** For a short list that is in memory, and sorted by its key. */
    public <T> Page<T> of(Stream<T> sorted, Function<T, String> key) {
        String last = after().map(Cursor::sortKey).orElse("");
        List<T> rest = sorted.filter(item -> key.apply(item).compareTo(last) > 0)
                .limit(size() + 1L)
                .toList();
        return rest.size() <= size()
                ? new Page<>(rest, null)
                : new Page<>(rest.subList(0, size()), new Cursor(key.apply(rest.get(size() - 1)), "").encode());
    }

    int size() {
        if (limit == null || limit.isEmpty()) {
            return DEFAULT_LIMIT;
        }
        int value = limit.matches("\\d{1,9}") ? Integer.parseInt(limit) : 0;
        if (value < 1 || value > MAX_LIMIT) {
            throw ProblemException.badRequest("limit must be a number from 1 to " + MAX_LIMIT + ".");
        }
        return value;
    }

    Optional<Cursor> after() {
        return cursor == null || cursor.isEmpty() ? Optional.empty() : Optional.of(Cursor.decode(cursor));
    }
}
