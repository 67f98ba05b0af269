package io.tidewatch.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads any text into levels, the outermost first. Suppressed exceptions are left out: they come from cleaning up. */
final class TraceParser {
    private static final String NAME = "[A-Za-z_][\\w$.]{0,300}+";
    private static final String ENDS_LIKE_AN_EXCEPTION =
            "(?<=Exception|Error|Throwable|Failure|Fault|Timeout|InvalidToken|Exception\\$\\w{1,40})";
    private static final String CLASS = "[a-z][\\w$]{0,40}+\\.[\\w$.]{1,300}+" + ENDS_LIKE_AN_EXCEPTION;

    /** An exception inside a message. */
    private static final Pattern EMBEDDED = Pattern.compile("(?<![\\w$./])(" + CLASS + ")(?::(?:\\s|$)|$)");

    /** Hadoop's RemoteException has the server's exception in brackets. */
    private static final Pattern REMOTE =
            Pattern.compile("org\\.apache\\.hadoop\\.ipc\\.RemoteException\\((" + NAME + ")\\)");

    private static final Pattern HEADER = Pattern.compile("(?:: |Error: |Exception in thread \"[^\"]{0,200}+\" )?(?="
            + CLASS + "(?:[:(]|$)|\\w{1,80}(?:Error|Exception): )");
    private static final Pattern TYPE = Pattern.compile("(" + NAME + ")(?::\\s*+|$)");
    private static final Pattern PYTHON_FRAME = Pattern.compile("File \"[^\"]{1,500}+\", line \\d");
    private static final Pattern PYTHON_ERROR = Pattern.compile(NAME + ENDS_LIKE_AN_EXCEPTION + "(?::|$)");
    private static final Pattern LEFT_OUT = Pattern.compile("…|\\.\\.\\.(?: ?\\d.*)?");
    private static final String CAUSED_BY = "Caused by:";
    private static final String TRACEBACK = "Traceback (most recent call last):";

    private enum Reading {
        MESSAGE,
        FRAMES,
        PYTHON_FRAMES,
        /** Spark's plan of a query, and the frames of the driver that only waited. */
        NOTHING
    }

    private final List<Level> levels = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private final List<String> frames = new ArrayList<>();
    private Reading reading = Reading.MESSAGE;
    private boolean startsWithType;
    private int suppressedIndent = -1;
    private int pythonIndent;

    private TraceParser() {}

    static List<Level> parse(String trace) {
        TraceParser parser = new TraceParser();
        TraceLines.of(trace).forEach(parser::read);
        parser.endLevel();
        return List.copyOf(parser.levels);
    }

    /** Whether an exception or a Python traceback starts with this line, which has no indentation. */
    static boolean startsTrace(String line) {
        return line.startsWith(TRACEBACK) || HEADER.matcher(line).lookingAt();
    }

    private void read(String indented) {
        String line = indented.strip();
        int indent = indented.length() - indented.stripLeading().length();
        if (line.isEmpty() || isSuppressed(line, indent)) {
            return;
        }
        if (TraceLines.isJavaFrame(line)) {
            if (reading != Reading.NOTHING) {
                frames.add(withoutJarAndModule(line));
                reading = Reading.FRAMES;
            }
        } else if (line.contains("[CIRCULAR REFERENCE")
                || LEFT_OUT.matcher(line).matches()) {
            return;
        } else if (line.startsWith(CAUSED_BY)) {
            startLevel(line.substring(CAUSED_BY.length()).strip(), true);
        } else if (line.startsWith("Driver stacktrace:") || line.startsWith("=== Streaming Query ===")) {
            reading = Reading.NOTHING;
        } else if (line.startsWith("File \"") && PYTHON_FRAME.matcher(line).lookingAt()) {
            if (reading != Reading.PYTHON_FRAMES) {
                endLevel();
                reading = Reading.PYTHON_FRAMES;
            }
            frames.add(0, line);
            pythonIndent = indent;
        } else if (reading == Reading.PYTHON_FRAMES) {
            readPython(line, indent);
        } else {
            readText(line);
        }
    }

    private boolean isSuppressed(String line, int indent) {
        if (suppressedIndent >= 0) {
            // Where the indentation was lost, the next cause is taken for the main chain's.
            if (line.startsWith(CAUSED_BY) ? indent >= Math.max(1, suppressedIndent) : !startsOver(line, indent)) {
                return true;
            }
            suppressedIndent = -1;
        }
        if (line.startsWith("Suppressed: ")) {
            suppressedIndent = indent;
        }
        return suppressedIndent >= 0;
    }

    private static boolean startsOver(String line, int indent) {
        return indent == 0 && line.startsWith("Driver stacktrace:");
    }

    /** Between Python's frames stand lines of source code. The first other line is the error. */
    private void readPython(String line, int indent) {
        if ((indent < pythonIndent && TYPE.matcher(line).lookingAt())
                || PYTHON_ERROR.matcher(line).lookingAt()) {
            text.append(line);
            startsWithType = true;
            reading = Reading.MESSAGE;
        }
    }

    private void readText(String line) {
        Matcher header = HEADER.matcher(line);
        if (header.lookingAt()) {
            startLevel(line.substring(header.end()), true);
        } else if (reading == Reading.MESSAGE) {
            text.append('\n').append(line);
        } else if (reading == Reading.FRAMES) {
            startLevel(line, false);
        }
    }

    private void startLevel(String line, boolean withType) {
        endLevel();
        text.append(line);
        startsWithType = withType;
    }

    /** Each exception inside the text becomes a level of its own, and the last one gets the frames. */
    private void endLevel() {
        String all =
                REMOTE.matcher(text).replaceAll("$1").replace(TRACEBACK, "").strip();
        String type = "";
        int start = 0;
        Matcher own = TYPE.matcher(all);
        if (startsWithType && own.lookingAt()) {
            type = own.group(1);
            start = own.end();
        }
        // The message of these two is the name of a class, which may be an exception's.
        if (!type.endsWith("ClassNotFoundException") && !type.endsWith("NoClassDefFoundError")) {
            Matcher inner = EMBEDDED.matcher(all).region(start, all.length());
            while (inner.find()) {
                add(type, all.substring(start, inner.start()), List.of());
                type = inner.group(1);
                start = inner.end();
            }
        }
        add(type, all.substring(start), List.copyOf(frames));
        text.setLength(0);
        frames.clear();
        startsWithType = false;
        reading = Reading.MESSAGE;
    }

    private void add(String type, String message, List<String> itsFrames) {
        String words = message.strip();
        if (words.endsWith(":")) {
            words = words.substring(0, words.length() - 1);
        }
        if (!type.isEmpty() || !words.isEmpty() || !itsFrames.isEmpty()) {
            levels.add(new Level(type, words, itsFrames));
        }
    }

    /** "at java.base/java.io.File.open(File.java:1) ~[?:?]" gives "java.io.File.open(File.java:1)". */
    private static String withoutJarAndModule(String line) {
        int open = line.indexOf('(');
        int close = line.indexOf(')', open);
        int lambda = line.indexOf("$$Lambda");
        int start = Math.max("at ".length(), line.lastIndexOf('/', lambda < 0 ? open : Math.min(lambda, open)) + 1);
        return line.substring(start, close < 0 ? line.length() : close + 1);
    }
}
