package io.tidewatch.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Bounds text that anyone who can submit a job may have chosen, and masks its secrets. Doing it again changes nothing. */
public final class Text {
    static final int MAX_NAME = 500;
    public static final int MAX_MESSAGE = 2_000;
    static final int MAX_TRACE = 16_000;
    static final int MAX_PATH = 2_000;

    /** PostgreSQL stores no NUL, and UTF-8 has no half of a surrogate pair. */
    private static final Pattern UNSTORABLE = Pattern.compile("[\\x00\\p{Cs}]");

    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]+");

    private static final Pattern SHELL_SAFE = Pattern.compile("[A-Za-z0-9_@%+=:,./-]+");

    /** The last few, by their hash. A trace passes here each time that its run is read, and masking it is slow. */
    private static final AtomicReferenceArray<String> CLEAN_TRACES = new AtomicReferenceArray<>(128);

    private Text() {}

    /** Quoted where a shell would make more of it than one word. */
    public static String shellWord(String text) {
        return SHELL_SAFE.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** A name that is cut ends in a digest of the whole, so that two long names stay two jobs. */
    public static String name(String whole) {
        String text = Masking.ofName(whole);
        if (text.length() <= MAX_NAME) {
            return storable(text);
        }
        String digest =
                "…" + UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 8);
        return head(text, MAX_NAME - digest.length()) + digest;
    }

    public static String message(String text) {
        return masked(text, MAX_MESSAGE);
    }

    /** Masked before it is cut, since the start of a secret may not look like one. */
    public static String masked(String text, int max) {
        return shortened(Masking.of(shortened(text, max + MAX_MESSAGE)), max);
    }

    public static String shortened(String text, int max) {
        return text.length() <= max ? storable(text) : head(text, max - 1) + "…";
    }

    /** Cuts the middle, since long names often differ only at their end. */
    public static String abbreviated(String text, int max) {
        if (text.length() <= max) {
            return storable(text);
        }
        int tail = text.length() - max / 2;
        return head(text, max - max / 2 - 1) + "…"
                + storable(text.substring(Character.isLowSurrogate(text.charAt(tail)) ? tail + 1 : tail));
    }

    /** Drops frames first. If that is not enough, it cuts the middle: a stack trace has its root cause at the end. */
    static String trace(String whole) {
        int slot = Math.floorMod(whole.hashCode(), CLEAN_TRACES.length());
        if (whole.equals(CLEAN_TRACES.get(slot))) {
            return whole;
        }
        String clean = cleanTrace(whole);
        CLEAN_TRACES.set(Math.floorMod(clean.hashCode(), CLEAN_TRACES.length()), clean);
        return clean;
    }

    /** For when more counts as a secret. */
    static void forgetCleanTraces() {
        IntStream.range(0, CLEAN_TRACES.length()).forEach(slot -> CLEAN_TRACES.set(slot, ""));
    }

    private static String cleanTrace(String whole) {
        String text = LongTraces.shortened(Masking.of(whole), MAX_TRACE);
        if (text.length() <= MAX_TRACE) {
            return storable(text);
        }
        int half = MAX_TRACE / 2 - 2;
        return head(text, half) + "\n…\n" + storable(text.substring(text.length() - half));
    }

    /** For a log or a terminal, where a line break or an escape could forge what the reader sees. */
    public static String oneLine(String text) {
        return CONTROLS.matcher(text).replaceAll(" ");
    }

    /** The innermost failure, on one line. */
    public static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String said = requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        return oneLine(message(said.contains(" ") ? said : whatIsMissing(root) + said));
    }

    /** The message of these is often only a name. */
    private static String whatIsMissing(Throwable failure) {
        if (failure instanceof UnknownHostException) {
            return "unknown host ";
        }
        if (failure instanceof NoSuchFileException) {
            return "no such file: ";
        }
        if (failure instanceof AccessDeniedException) {
            return "no permission for ";
        }
        return failure instanceof ClassNotFoundException || failure instanceof NoClassDefFoundError
                ? "no jar has the class "
                : "";
    }

    static boolean isPath(String text) {
        return !text.isBlank()
                && !text.startsWith("-")
                && text.length() <= MAX_PATH
                && (isPlain(text)
                        || !(CONTROLS.matcher(text).find()
                                || UNSTORABLE.matcher(text).find()));
    }

    /** A fast check that nearly every path passes. The regular expressions are slow. */
    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    private static String head(String text, int length) {
        return storable(text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length));
    }

    private static String storable(String text) {
        // Every stack trace passes here several times, and the pattern is slow.
        int i = 0;
        while (i < text.length()) {
            char next = text.charAt(i++);
            if (next == 0 || next >= Character.MIN_SURROGATE) {
                int whole = text.codePointAt(i - 1);
                if (whole == 0 || Character.getType(whole) == Character.SURROGATE) {
                    return UNSTORABLE.matcher(text).replaceAll("\uFFFD");
                }
                i += Character.charCount(whole) - 1;
            }
        }
        return text;
    }
}
