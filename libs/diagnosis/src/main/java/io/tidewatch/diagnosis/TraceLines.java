package io.tidewatch.diagnosis;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes what logs, terminals and web pages do to a stack trace. */
final class TraceLines {
    private static final String FRAME = "at [\\w$/@<>-]{1,200}+\\.[\\w$./@<>-]{1,400}+\\([^()\\n]{0,200}+\\)";
    private static final Pattern FRAME_IN_LINE = Pattern.compile("(?<=[\\s|>])" + FRAME);
    private static final Pattern JOINED =
            Pattern.compile("[ \\t](?=" + FRAME + "|Caused by: |Suppressed: |\\.\\.\\. \\d{1,4} (?:more|common))");
    private static final Pattern COLOUR = Pattern.compile("\\x1b\\[[0-9;]{0,20}m");
    private static final int MAX_PREFIX = 200;

    private TraceLines() {}

    static List<String> of(String text) {
        String plain = text.replace("\uFEFF", "").replace('\u00a0', ' ');
        if (plain.indexOf('\u001b') >= 0) {
            plain = COLOUR.matcher(plain).replaceAll("");
        }
        List<String> lines = plain.lines().toList();
        String prefix = prefix(lines);
        List<String> bare = lines.stream().map(line -> without(prefix, line)).toList();
        return bare.stream().anyMatch(line -> isJavaFrame(line.strip()))
                ? bare
                : JOINED.matcher(String.join("\n", bare))
                        .replaceAll("\n")
                        .lines()
                        .toList();
    }

    /** {@code line} has no indentation. */
    static boolean isJavaFrame(String line) {
        if (!line.startsWith("at ")) {
            return false;
        }
        int open = line.indexOf('(');
        return open > 0 && line.lastIndexOf(' ', open - 2) == 2 && line.lastIndexOf('.', open) > 0;
    }

    /** What a log collector puts before each line, such as "taskmanager-1 |". The first frame shows it. */
    private static String prefix(List<String> lines) {
        for (int i = 1; i < lines.size(); i++) {
            String line = lines.get(i);
            if (isJavaFrame(line.strip())) {
                return "";
            }
            Matcher frame = FRAME_IN_LINE.matcher(line).region(0, Math.min(line.length(), 4 * MAX_PREFIX));
            if (line.contains("at ") && frame.find() && frame.start() <= MAX_PREFIX) {
                String prefix = line.substring(0, frame.start()).stripTrailing();
                return startsLike(prefix, lines.get(i - 1)) ? prefix : "";
            }
        }
        return "";
    }

    private static String without(String prefix, String line) {
        return startsLike(prefix, line) ? line.substring(prefix.length()) : line;
    }

    /** Digits may differ, since a prefix often holds the time. */
    private static boolean startsLike(String prefix, String line) {
        if (line.length() < prefix.length()) {
            return false;
        }
        for (int i = 0; i < prefix.length(); i++) {
            if (prefix.charAt(i) != line.charAt(i)
                    && !(Character.isDigit(prefix.charAt(i)) && Character.isDigit(line.charAt(i)))) {
                return false;
            }
        }
        return true;
    }
}
