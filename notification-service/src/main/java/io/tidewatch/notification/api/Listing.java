package io.tidewatch.notification.api;

import io.tidewatch.database.Sql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/** A query with optional filters, read a page at a time. Its SQL is ours; what users give is only ever bound. */
public final class Listing {
    /** One plan for all values of a filter reads a whole table to find that a rare value is not there. */
    private static final StatementCustomizer PLANNED_EACH_TIME = new StatementCustomizer() {
        @Override
        public void beforeExecution(PreparedStatement statement, StatementContext context) throws SQLException {
            statement.unwrap(PGStatement.class).setPrepareThreshold(0);
        }
    };

    private final String select;
    private final List<String> conditions = new ArrayList<>(List.of("true"));
    private final Map<String, Object> values = new HashMap<>();

    public Listing(String select) {
        this.select = select;
    }

    public Listing where(String condition) {
        conditions.add(condition);
        return this;
    }

    /** Does nothing if the value is null. */
    public Listing where(String condition, String name, @Nullable Object value) {
        if (value != null) {
            values.put(name, value);
            conditions.add(condition);
        }
        return this;
    }

    public <T> Page<T> newestFirst(
            Handle handle, Paging paging, String time, String id, RowMapper<T> mapper, Function<T, Cursor> key) {
        String after = "(%s, %s) < (CAST(:sortKey AS timestamptz), CAST(:id AS uuid))".formatted(time, id);
        return page(handle, paging, after, time + " DESC, " + id + " DESC", mapper, key);
    }

    public <T> Page<T> highestFirst(
            Handle handle, Paging paging, String number, RowMapper<T> mapper, Function<T, Long> key) {
        String after = number + " < CAST(:sortKey AS bigint)";
        return page(
                handle,
                paging,
                after,
                number + " DESC",
                mapper,
                item -> new Cursor(key.apply(item).toString(), ""));
    }

    public <T> Page<T> byName(
            Handle handle, Paging paging, String name, String id, RowMapper<T> mapper, Function<T, Cursor> key) {
        String after = "%1$s >= :sortKey AND (%1$s > :sortKey OR CAST(%2$s AS text) > :id)".formatted(name, id);
        return page(handle, paging, after, name + ", CAST(" + id + " AS text)", mapper, key);
    }

    /** By a digit, and then by name. The cursor's sort key is the digit, a space, and the name. */
    public <T> Page<T> byRank(
            Handle handle,
            Paging paging,
            String rank,
            String name,
            String id,
            RowMapper<T> mapper,
            Function<T, Cursor> key) {
        String order = String.join(", ", rank, name, id);
        String after = "(" + order + ") > (CAST(left(:sortKey, 1) AS integer), substr(:sortKey, 3), CAST(:id AS uuid))";
        return page(handle, paging, after, order, mapper, key);
    }

    private <T> Page<T> page(
            Handle handle, Paging paging, String after, String order, RowMapper<T> mapper, Function<T, Cursor> key) {
        int limit = paging.limit();
        Optional<Cursor> cursor = paging.cursor();
        String sql = "%s WHERE %s AND %s ORDER BY %s LIMIT %s"
                .formatted(
                        select,
                        String.join(" AND ", conditions),
                        cursor.isPresent() ? after : "true",
                        order,
                        limit + 1);
        try (Query query = handle.createQuery(sql).bindMap(values)) {
            cursor.ifPresent(query::bindMethods);
            query.addCustomizer(PLANNED_EACH_TIME);
            List<T> items = query.map(mapper).list();
            return items.size() <= limit
                    ? new Page<>(items, null)
                    : new Page<>(
                            items.subList(0, limit),
                            key.apply(items.get(limit - 1)).encode());
        } catch (JdbiException e) {
            throw cursor.isPresent() && Sql.isBadData(e) ? Cursor.foreign() : e;
        }
    }
}
