package io.tidewatch.database;

import io.tidewatch.events.Json;
import java.lang.reflect.Type;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.argument.ArgumentFactory;
import org.jdbi.v3.core.mapper.ColumnMapperFactory;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.mapper.RowMapperFactory;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.spi.JdbiPlugin;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Maps a row to a record by the names of its columns. A record inside a row, or a record that is bound, is JSON. */
public final class RecordMapping implements JdbiPlugin {
    /** Jdbi would match a record's components to the columns anew for each query, which takes longer than most queries. */
    private static final class MatchedOnce<T> implements RowMapper<T> {
        private final RowMapper<T> mapper;
        private final Map<List<String>, RowMapper<T>> byColumns = new ConcurrentHashMap<>();

        MatchedOnce(Class<T> type) {
            this.mapper = ConstructorMapper.of(type);
        }

        @Override
        public T map(ResultSet row, StatementContext context) throws SQLException {
            return specialize(row, context).map(row, context);
        }

        @Override
        public RowMapper<T> specialize(ResultSet row, StatementContext context) throws SQLException {
            ResultSetMetaData result = row.getMetaData();
            List<String> columns = new ArrayList<>();
            for (int column = 1; column <= result.getColumnCount(); column++) {
                columns.add(result.getColumnLabel(column));
            }
            RowMapper<T> matched = byColumns.get(columns);
            if (matched == null) {
                matched = mapper.specialize(row, context);
                byColumns.put(columns, matched);
            }
            return matched;
        }
    }

    private record JsonArgument(@Nullable Object value) implements Argument {
        @Override
        public void apply(int position, PreparedStatement statement, StatementContext context) throws SQLException {
            statement.setObject(position, Sql.json(value), Types.OTHER);
        }

        /** Without this, Jdbi turns each bound record into text, only to have it ready for an error message. */
        @Override
        public String toString() {
            return "JSON";
        }
    }

    @Override
    public void customizeJdbi(Jdbi jdbi) {
        Map<Class<?>, RowMapper<?>> mappers = new ConcurrentHashMap<>();
        RowMapperFactory rows =
                (type, config) -> asRecord(type).map(record -> mappers.computeIfAbsent(record, MatchedOnce::new));
        ColumnMapperFactory columns = (type, config) -> asRecord(type).map(record -> (row, column, context) -> {
            String json = row.getString(column);
            return json == null ? null : Json.read(json, record);
        });
        ArgumentFactory.Preparable arguments = (type, config) -> asRecord(type).map(record -> JsonArgument::new);
        jdbi.registerRowMapper(rows).registerColumnMapper(columns).registerArgument(arguments);
    }

    private static Optional<Class<?>> asRecord(Type type) {
        return type instanceof Class<?> plain && plain.isRecord() ? Optional.of(plain) : Optional.empty();
    }
}
