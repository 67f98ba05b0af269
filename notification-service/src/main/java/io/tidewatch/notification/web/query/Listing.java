package io.tidewatch.notification.web.query;

import io.tidewatch.database.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.mapper.Mappers;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/** A query with optional filters, read a page at a time. Its SQL is ours; what users give is only ever bound. */
final class Listing {
    /** A plan that is shared by all values of a filter reads the whole table for a rare value. */
    static final StatementCustomizer PLANNED_EACH_TIME = new StatementCustomizer() {
        @Override
        public void beforeExecution(PreparedStatement statement, StatementContext context) throws SQLException {
            statement.unwrap(PGStatement.class).setPrepareThreshold(0);
        }
    };

    static final String FILTERS = "{filters}";
    static final String PAGE = "{page}";

    private final String select;
    private final List<String> conditions = new ArrayList<>(List.of("true"));
    private final Map<String, Object> values = new HashMap<>();
    private String order = "";
    private String afterCursor = "";
    private String cursorColumns = "";
    private List<String> cursorKey = List.of("cursor_key");

    /** {@code select} starts with SELECT. One with several parts can give each the conditions, by {@link #FILTERS}, and the page's order and limit, by {@link #PAGE}. */
    Listing(String select) {
        this.select = select;
    }

    Listing where(String condition) {
        conditions.add(condition);
        return this;
    }

    /** Each question mark stands for the value. Does nothing if that is null. */
    Listing where(String condition, @Nullable Object value) {
        if (value != null) {
            String name = "value" + values.size();
            values.put(name, value);
            conditions.add(condition.replace("?", ":" + name));
        }
        return this;
    }

    /** A value for a named parameter of a condition. Does nothing if it is null. */
    Listing with(String name, @Nullable Object value) {
        if (value != null) {
            values.put(name, value);
        }
        return this;
    }

    Listing newestFirst(String time, String id) {
        String after = "(%s, %s) < (CAST(:sortKey AS timestamptz), CAST(:id AS uuid))".formatted(time, id);
        return sorted(time + " DESC, " + id + " DESC", after, time, id);
    }

    Listing highestFirst(String number) {
        return sorted(number + " DESC", number + " < CAST(:sortKey AS bigint)", number, "''");
    }

    Listing byName(String name, String id) {
        String after = "%1$s >= :sortKey AND (%1$s > :sortKey OR CAST(%2$s AS text) > :id)".formatted(name, id);
        return sorted(name + ", CAST(" + id + " AS text)", after, name, id);
    }

    /** By the columns rank, a number, and then name, as people sort it, and id. */
    Listing byRank() {
        String after = """
                (rank, name COLLATE names, id) > (CAST(split_part(:sortKey, ' ', 1) AS bigint),
                    substr(:sortKey, strpos(:sortKey, ' ') + 1) COLLATE names, CAST(:id AS uuid))
                """;
        // Joined in Java: in the query, that would be done for every row before the sort.
        cursorKey = List.of("rank", "cursor_key");
        return sorted("rank, name COLLATE names, id", after, "name", "id");
    }

    int count(Handle handle) {
        return query(handle, "SELECT count(*) FROM (" + select + " WHERE " + FILTERS + ") counted")
                .mapTo(Integer.class)
                .one();
    }

    /** Another query with the same conditions, which stand in place of {@link #FILTERS}. */
    Query query(Handle handle, String sql) {
        return handle.createQuery(sql.replace(FILTERS, String.join(" AND ", conditions)))
                .bindMap(values)
                .addCustomizer(PLANNED_EACH_TIME);
    }

    /** A condition for {@link #where}: the expression contains the value, in any case. */
    static String contains(String expression) {
        return "strpos(upper((%s) COLLATE names), upper(? COLLATE names)) > 0".formatted(expression);
    }

    private Listing sorted(String orderBy, String after, String sortKey, String id) {
        order = orderBy;
        afterCursor = after;
        cursorColumns = "SELECT " + sortKey + " AS cursor_key, " + id + " AS cursor_id,";
        return this;
    }

    /** Passes {@code specialize} on, without which a record's mapper would match its columns anew for each row. */
    private record WithCursor<T>(RowMapper<T> mapper, List<String> keyColumns)
            implements RowMapper<Map.Entry<T, Cursor>> {
        @Override
        public Map.Entry<T, Cursor> map(ResultSet row, StatementContext context) throws SQLException {
            StringJoiner key = new StringJoiner(" ");
            for (String column : keyColumns) {
                key.add(row.getString(column));
            }
            return Map.entry(mapper.map(row, context), new Cursor(key.toString(), row.getString("cursor_id")));
        }

        @Override
        public RowMapper<Map.Entry<T, Cursor>> specialize(ResultSet row, StatementContext context) throws SQLException {
            return new WithCursor<>(mapper.specialize(row, context), keyColumns);
        }
    }

    /** The condition that leaves out the earlier pages. */
    String afterCursor(Paging paging) {
        return paging.after().isPresent() ? afterCursor : "true";
    }

    /** For a record whose components are named as the columns are. */
    <T> Page<T> page(Handle handle, Paging paging, Class<T> type) {
        return page(
                handle, paging, handle.getConfig(Mappers.class).findFor(type).orElseThrow());
    }

    <T> Page<T> page(Handle handle, Paging paging, RowMapper<T> mapper) {
        int limit = paging.size();
        Optional<Cursor> cursor = paging.after();
        String sql = cursorColumns + select.substring("SELECT".length()) + " WHERE "
                + (select.contains(FILTERS) ? "true" : FILTERS) + PAGE;
        String page = " AND " + afterCursor(paging) + " ORDER BY " + order + " LIMIT " + (limit + 1);
        try (Query query = query(handle, sql.replace(PAGE, page))) {
            cursor.ifPresent(query::bindMethods);
            List<Map.Entry<T, Cursor>> rows =
                    query.map(new WithCursor<>(mapper, cursorKey)).list();
            List<T> items = rows.stream().limit(limit).map(Map.Entry::getKey).toList();
            return new Page<>(
                    items, rows.size() > limit ? rows.get(limit - 1).getValue().encode() : null);
        } catch (JdbiException e) {
            throw cursor.isPresent() && Sql.isBadData(e) ? Cursor.invalid() : e;
        }
    }
}
