package io.tidewatch.database;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.JobLabels;
import io.tidewatch.events.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Small things that every store needs. */
public final class Sql {
    private Sql() {}

    public static Instant time(ResultSet row, String column) throws SQLException {
        return requireNonNull(optionalTime(row, column), column);
    }

    public static @Nullable Instant optionalTime(ResultSet row, String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    public static UUID id(ResultSet row, String column) throws SQLException {
        return row.getObject(column, UUID.class);
    }

    public static <T> @Nullable T json(ResultSet row, String column, Class<T> type) throws SQLException {
        String json = row.getString(column);
        return json == null ? null : Json.read(json, type);
    }

    public static @Nullable String json(@Nullable Object value) {
        return value == null ? null : Json.write(value);
    }

    /** For a JSON object of texts. Empty for null. */
    public static Map<String, String> labels(ResultSet row, String column) throws SQLException {
        Map<String, String> map = new TreeMap<>();
        Optional.ofNullable(json(row, column, JsonNode.class))
                .ifPresent(object -> object.forEachEntry((key, value) -> map.put(key, value.asText())));
        return JobLabels.masked(map);
    }

    /** As one parameter, for {@code = ANY(?)} or {@code unnest(?)}. */
    public static Argument uuids(Collection<UUID> values) {
        return array("uuid", values);
    }

    public static Argument texts(Collection<String> values) {
        return array("text", values);
    }

    private static Argument array(String type, Collection<?> values) {
        return (position, statement, context) ->
                statement.setArray(position, statement.getConnection().createArrayOf(type, values.toArray()));
    }

    /** Runs the statement once for each item, in one round trip, and returns each one's row count. */
    public static <T> int[] batch(Handle handle, String sql, Collection<T> items, BiConsumer<PreparedBatch, T> bind) {
        if (items.isEmpty()) {
            return new int[0];
        }
        try (PreparedBatch batch = handle.prepareBatch(sql)) {
            for (T item : items) {
                bind.accept(batch, item);
                batch.add();
            }
            return batch.execute();
        }
    }

    /** As the other {@code batch}, for records whose components are the statement's parameters. */
    public static int[] batch(Handle handle, String sql, Collection<? extends Record> records) {
        return batch(handle, sql, records, PreparedBatch::bindMethods);
    }

    /** Deletes at most 5,000 rows, so that no transaction is long, and returns how many. In {@code condition} the table is named old. */
    public static int deleteSome(Handle handle, String table, String condition, Object... values) {
        String sql =
                "DELETE FROM %1$s WHERE ctid = ANY(ARRAY(SELECT ctid FROM %1$s old WHERE %2$s LIMIT 5000 FOR UPDATE SKIP LOCKED))";
        return handle.execute(sql.formatted(table, condition), values);
    }

    /** Another transaction has kept a lock for too long. It has no cause, since that would make it an outage. */
    public static final class LockedException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** The timeout lasts until the transaction ends. Zero is none. */
    public static <T> T withLockTimeout(Handle handle, Duration timeout, Supplier<T> work) {
        handle.execute("SET LOCAL lock_timeout = " + timeout.toMillis());
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw hasState(e, "55P03") ? new LockedException() : e;
        }
    }

    /** Whether PostgreSQL refused the data itself, so that trying again cannot help. */
    public static boolean isBadData(Throwable failure) {
        return hasState(failure, "(22|23|54)...");
    }

    public static boolean isOutage(Throwable failure) {
        return failure instanceof ConnectionException || hasState(failure, "(08|53|57)...");
    }

    private static boolean hasState(Throwable failure, String pattern) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof SQLException refusal
                        && String.valueOf(refusal.getSQLState()).matches(pattern));
    }
}
