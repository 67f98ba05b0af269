package io.tidewatch.notification.fleet.runs;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/**
 * The last column of the run table. PostgreSQL logs a row from its first changed byte to its last, so a routine event writes
 * only this column, and it then counts instead of the others.
 */
record LatestReadingsStore(Handle handle) {
    private static final int MAX_LENGTH = 1_000;

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    private interface AsArray {}

    /** Without names it is a third as long. So a record that is stored here can gain components only at its end. */
    private static final ObjectMapper COMPACT = Json.MAPPER
            .copy()
            .addMixIn(Record.class, AsArray.class)
            .enable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS)
            .disable(DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS);

    /** Returns the runs that have to be saved whole. {@code stored} has those that are in the table, as they were read. */
    List<Run> saveWherePossible(Collection<Run> runs, Map<UUID, Run> stored) {
        Map<UUID, String> latest = new LinkedHashMap<>();
        List<Run> others = new ArrayList<>();
        for (Run run : runs) {
            Optional.ofNullable(stored.get(run.id()))
                    .flatMap(before -> LatestReadings.between(before, run))
                    .map(LatestReadingsStore::write)
                    .filter(text -> text.length() <= MAX_LENGTH)
                    .ifPresentOrElse(text -> latest.put(run.id(), text), () -> others.add(run));
        }
        Sql.batch(
                handle,
                "UPDATE run SET latest = ? WHERE id = ?",
                latest.entrySet(),
                (row, each) -> row.bind(0, each.getValue()).bind(1, each.getKey()));
        return others;
    }

    static String write(LatestReadings readings) {
        try {
            return COMPACT.writeValueAsString(readings);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    static LatestReadings read(String text) {
        try {
            return COMPACT.readValue(text, LatestReadings.class);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }
}
