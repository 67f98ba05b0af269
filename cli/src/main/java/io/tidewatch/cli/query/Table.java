package io.tidewatch.cli.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligned columns for a terminal. Cell text is untrusted, so each cell becomes one plain line. */
final class Table {
    static final String PATH = "PATH";

    private static final int GAP = 2;
    private static final int MAX_MESSAGE = 80;

    /** A longer cell widens no other row. The rest of its own row goes on the next line. */
    private static final int MAX_WIDTH = 120;

    /** Only these columns are cut. People copy names and paths, and tell jobs apart by the end of a name. */
    private static final Set<String> MESSAGES = Set.of("CAUSE", "LABELS", "DETAIL", "LAST ANSWER");

    private static final Set<String> TIMES = Set.of("at", "startsAt", "endsAt", "endedAt", "safeUntil");

    /** Scripts and emoji that a terminal draws two columns wide. */
    private static final Pattern WIDE = Pattern.compile(
            "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\u3000-\\u303f\\uff01-\\uff60\\x{1f300}-\\x{1faff}]");

    private final List<List<String>> rows = new ArrayList<>();

    Table(String... headings) {
        rows.add(List.of(headings));
    }

    /** A column for each of these fields. */
    static Table of(JsonNode items, String... fields) {
        Table table = new Table(Stream.of(fields)
                .map(field -> field.replaceAll("(?=[A-Z])", " ").toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
        items.forEach(item -> table.add(Stream.of(fields)
                .map(field -> TIMES.contains(field) ? TimeText.local(item.path(field)) : text(item.path(field)))
                .toArray(String[]::new)));
        return table;
    }

    private static String text(JsonNode value) {
        return value.isContainerNode() ? value.toString() : value.asText("");
    }

    void add(String... cells) {
        rows.add(IntStream.range(0, cells.length)
                .mapToObj(i -> Text.shortened(
                        Text.oneLine(cells[i]),
                        MESSAGES.contains(rows.get(0).get(i)) ? MAX_MESSAGE : Integer.MAX_VALUE))
                .toList());
    }

    @Override
    public String toString() {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .filter(width ->
                                width <= MAX_WIDTH || rows.get(0).get(column).equals(PATH))
                        .max()
                        .orElse(0))
                .toArray();
        return rows.stream().map(row -> aligned(row, widths)).collect(joining("\n"));
    }

    private static String aligned(List<String> row, int[] widths) {
        StringBuilder text = new StringBuilder();
        int next = 0;
        for (int column = 0; column < widths.length; column++) {
            int room = widths[column] - width(row.get(column));
            next += widths[column] + GAP;
            text.append(row.get(column)).append(room < 0 ? "\n" + " ".repeat(next) : " ".repeat(room + GAP));
        }
        return text.toString().stripTrailing();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length())
                + (int) WIDE.matcher(text).results().count();
    }
}
