package io.tidewatch.events;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Replaces the secrets in a text that a cluster gave. It reads the text once from left to right, and looks only a bounded
 * way ahead. Masking a text again changes nothing.
 */
public final class Masking {
    public static final String MASK = "***";

    private static final int LOOK_AHEAD = 2_000;
    private static final String QUOTE = "(?:\\\\{0,7}+[\"'`]|&quot;|&#39;|%22)";

    /** What follows a key's name where the name is itself a value, as in Hadoop's XML, Flink's JSON, or a call. */
    private static final Pattern THEN_ITS_VALUE =
            Pattern.compile("\">|</(?:name|key)>\\s{0,80}+<value>|" + QUOTE + "?+,?+\\s{1,80}+" + QUOTE + "?+value"
                    + QUOTE + "?+ ?+[:=] ?+|" + QUOTE + "," + QUOTE + "value" + QUOTE + ":");

    private static final Pattern ASSIGNED = Pattern.compile(
            "(?:" + QUOTE + "{1,2}+]?+|])?+[ \\t]{0,80}+(=>|->|:=|==?+|:|%3[Dd]|\\\\u003d)[ \\t]{0,80}+");
    private static final Pattern NEXT_ARGUMENT = Pattern.compile(QUOTE + "?+(?:, ?+| {1,80}+)");
    private static final Pattern OPENING = Pattern.compile("''(?=\\w)|\"\"(?=\\w)|" + QUOTE);
    private static final Pattern NEXT_KEY =
            Pattern.compile("(?:&amp;|[&;,]|%26)[\\w.-]{1,80}+(?:=|%3[Dd])|" + QUOTE + "[,:;)}\\]]|\\\\[nr]|</");
    private static final Pattern SCHEME =
            Pattern.compile("(?i)(?:Bearer|Basic|Negotiate|Token|ApiKey|Splunk|SharedKey|AWS)(?: |%20)");
    /** After a colon in a sentence: a word or an exception's class, and no secret. */
    private static final Pattern PROSE = Pattern.compile(
            "(?:[A-Za-z][a-z]{0,20}+(?:'t)?+|[A-Z]{1,12}+(?:_[A-Z]{1,12}+){0,6}+|(?:[a-z]\\w{0,40}+\\.){2,12}+[A-Z][\\w$]{0,100}+|\\W{1,3}+)[.:,…]?+");

    private static final Set<String> NO_VALUES =
            Set.of("null", "none", "true", "false", "yes", "no", "hidden", "redacted", "[hidden]", "[redacted]");
    private static final Set<String> SENTENCE_STARTS = Set.of(
            "the",
            "a",
            "an",
            "it",
            "is",
            "was",
            "must",
            "not",
            "cannot",
            "can't",
            "could",
            "unable",
            "failed",
            "invalid",
            "wrong",
            "incorrect",
            "missing",
            "empty",
            "expired",
            "too",
            "password",
            "authentication",
            "access",
            "permission",
            "connection",
            "please",
            "user");

    /** Secrets that are known by their shape. The group is what is masked. */
    private static final Pattern SHAPES = Pattern.compile(
            "(eyJ[\\w-]{8,}+\\.[\\w-]{4,}+\\.[\\w-]*+|A[KS]IA[A-Z0-9]{16}\\b|gh[pousr]_\\w{30,}+|xox[abprs]-[\\w-]{10,}+|AIza[\\w-]{35})"
                    + "|-----BEGIN [A-Z ]{0,30}?PRIVATE KEY-----([\\w+/=\\s\\\\:,]++)"
                    + "|Bearer ((?![a-z]{1,20}+\\b)[\\w.~+/=-]{6,}+)|Basic ((?![A-Za-z][a-z]{0,20}+\\b)[A-Za-z0-9+/]{8,}+=*+)"
                    + "|(?i:IDENTIFIED (?:WITH \\w{1,60}+ )?+BY) ('[^'\\n]*+'|\"[^\"\\n]*+\"|\\S++)"
                    + "|mysql [^\\n]{0,100}?(?<= )-p(\\S++)|sshpass -p ?+(\\S++)"
                    + "|jdbc:oracle:\\w{1,10}+:[^/\\s@]{1,100}+/(\\S{1,200})@|(?:-u|--user) [^\\s:]{1,100}+:(\\S++)|[\\w.-]{1,100}+:([^\\s:]{1,200})@tcp\\("
                    + "|(?:hooks\\.slack\\.com/services|open\\.feishu\\.cn/open-apis/bot/v2/hook|discord\\.com/api/webhooks)/([\\w/-]++)|qyapi\\.weixin\\.qq\\.com/[\\w/-]{1,40}+\\?key=([\\w-]++)");

    /** JAAS names the module first, and its options are masked one by one. */
    private static final Pattern LOGIN_MODULE = Pattern.compile(QUOTE + "{0,2}+[\\w.]{0,200}?LoginModule ");

    /** After the word "value", as Kafka and Flink refuse a setting. */
    private static final Pattern VALUE_FOR_A_KEY =
            Pattern.compile(" '?+([^\\n]{1,200}?)'?+ for (?:configuration|key|option|property) '?+([\\w.-]{1,200}+)");
    /** As in "with password hunter2": letters and digits, which no word of a sentence has. */
    private static final Pattern UNMARKED =
            Pattern.compile("[ \\t](?:is |was )?+((?=[\\w-]{0,60}?\\d)(?=[\\w-]{0,60}?[A-Za-z])[\\w!@#$%^&*+-]{4,}+)");

    private static final Pattern YAML_BLOCK = Pattern.compile("[|>]-?+\\r?+\\n[ \\t]++");
    private static final Pattern PORT = Pattern.compile("\\d{1,5}+(?:[/?#,;]|$)");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,5}+\\b");
    /** Their user is an access key. */
    private static final Pattern OBJECT_STORE = Pattern.compile("s3[anp]?+|oss|obs|cosn?+|gs");

    private final String text;
    private final boolean isName;
    private final StringBuilder masked = new StringBuilder();
    private int copied;

    private Masking(String text, boolean isName) {
        this.text = text;
        this.isName = isName;
    }

    public static String of(String text) {
        return new Masking(text, false).scan();
    }

    /** In a name, a colon is only punctuation: "token: refresh" and "token: clean" must stay two jobs. */
    public static String ofName(String name) {
        for (int at = 0; at < name.length(); at++) {
            if (!isInAWord(name.charAt(at))) {
                return new Masking(name, true).scan();
            }
        }
        return name;
    }

    /** A directory may well be called token=1. */
    public static String ofPath(String path) {
        return path.indexOf('@') < 0 && path.indexOf('?') < 0 ? path : ofName(path);
    }

    public static boolean hidesASecret(String path) {
        return path.contains(MASK + "@") || path.contains("=" + MASK);
    }

    /** The value of a setting or a field. */
    public static String ofValue(String key, String value) {
        return SecretKeys.isSecret(key) && !isNoSecret(value) ? MASK : of(value);
    }

    private static boolean isNoSecret(String value) {
        return value.chars().allMatch(letter -> letter == '*' || letter == '…')
                || (value.length() <= 10 && NO_VALUES.contains(value.toLowerCase(Locale.ROOT)));
    }

    private String scan() {
        int at = 0;
        while (at < text.length()) {
            if (text.startsWith("\n\tat ", at)) {
                at = endOfLine(at + 1);
            } else if (isInAWord(text.charAt(at))) {
                int end = at;
                while (end < text.length() && isInAWord(text.charAt(end))) {
                    end++;
                }
                at = Math.max(end, afterWord(at, end));
            } else {
                at++;
            }
        }
        return copied == 0 ? text : masked.append(text, copied, text.length()).toString();
    }

    private static boolean isInAWord(char letter) {
        return (letter >= 'a' && letter <= 'z')
                || (letter >= 'A' && letter <= 'Z')
                || (letter >= '0' && letter <= '9')
                || "._-$".indexOf(letter) >= 0;
    }

    /** Masks what the word begins or names, and returns where to go on. */
    private int afterWord(int start, int end) {
        if (text.startsWith("://", end)) {
            return afterScheme(text.substring(start, end), end + 3);
        }
        Matcher shape = mayBeginAShape(start, end) ? lookingAt(SHAPES, start).orElse(null) : null;
        if (shape != null) {
            int group = IntStream.rangeClosed(1, shape.groupCount())
                    .filter(number -> shape.start(number) >= 0)
                    .findFirst()
                    .orElseThrow();
            return mask(shape.start(group), shape.end(group));
        }
        String key = end - start < 2 || end == text.length() ? "" : text.substring(start, end);
        if (key.equals("value")) {
            return lookingAt(VALUE_FOR_A_KEY, end)
                    .filter(found -> SecretKeys.isSecret(found.group(2))
                            && lookingAt(LOGIN_MODULE, found.start(1)).isEmpty())
                    .map(found -> Math.max(maskValue(found.start(1), found.end(1)), found.end()))
                    .orElse(end);
        }
        boolean inAQuery =
                (key.equals("key") || key.equals("sign")) && start > 0 && "?&".indexOf(text.charAt(start - 1)) >= 0;
        return inAQuery || (!key.isEmpty() && SecretKeys.isSecret(key)) ? afterKey(key, start, end) : end;
    }

    /** The pattern is too slow to be tried at each word. */
    private boolean mayBeginAShape(int start, int end) {
        return "eAgx-BIijhodq".indexOf(text.charAt(start)) >= 0
                || text.startsWith(":", end)
                || text.startsWith("mysql ", start)
                || text.startsWith("sshpass ", start);
    }

    /** A password may hold a slash or an @, so the login ends at the last @ before the path. */
    private int afterScheme(String scheme, int start) {
        int login = -1;
        int colon = -1;
        for (int at = start;
                at < Math.min(text.length(), start + LOOK_AHEAD)
                        && text.charAt(at) > ' '
                        && !text.startsWith("://", at);
                at++) {
            char letter = text.charAt(at);
            if (letter == '@') {
                login = at;
            } else if (letter == ':' && colon < 0 && login < 0) {
                if (text.charAt(start) == '[' || lookingAt(PORT, at + 1).isPresent()) {
                    break;
                }
                colon = at;
            } else if ("/?\"'<>".indexOf(letter) >= 0 && (login >= 0 || colon < 0)) {
                break;
            }
        }
        if (login < 0) {
            return start;
        }
        // Without a password, it is Azure's container, Pekko's system or a user. A web address and Redis take a secret
        // there.
        boolean whole = OBJECT_STORE.matcher(scheme).matches()
                || (colon < 0 && (scheme.startsWith("http") || scheme.startsWith("redis")));
        return whole ? mask(start, login) : colon >= 0 ? mask(colon + 1, login) : login;
    }

    private int afterKey(String key, int start, int end) {
        char before = start == 0 ? '\n' : text.charAt(start - 1);
        Optional<Matcher> named = lookingAt(THEN_ITS_VALUE, end);
        if (named.isPresent() || (before == '<' && text.charAt(end) == '>')) {
            int value = named.map(Matcher::end).orElse(end + 1);
            return text.charAt(value - 1) == '>'
                    ? maskValue(value, indexOf("</", value))
                    : value(key, value, false, false);
        }
        Optional<Matcher> assigned = lookingAt(ASSIGNED, end);
        if (assigned.isPresent()) {
            boolean bareColon = assigned.get().group(1).equals(":") && text.charAt(end) == ':';
            return bareColon
                    ? afterColon(key, start, assigned.get().end())
                    : value(key, assigned.get().end(), start > 0 && startsALine(start), false);
        }
        // As in --password x, (password,x), option("password", "x") and PASSWORD 'x'.
        return lookingAt(NEXT_ARGUMENT, end)
                .filter(next -> {
                    boolean comma = next.group().contains(",");
                    boolean quoted = lookingAt(OPENING, next.end()).isPresent();
                    return key.startsWith("-")
                            ? !text.startsWith("--", next.end())
                            : comma
                                    ? before == '(' || (quoted && start > 1 && text.charAt(start - 2) == '(')
                                    : quoted && text.charAt(end) == ' ' && SecretKeys.isPassword(key);
                })
                .map(next -> value(key, next.end(), false, false))
                .or(() -> lookingAt(UNMARKED, end)
                        .filter(unused -> !isName && (SecretKeys.isPassword(key) || key.contains("_KEY")))
                        .map(word -> mask(word.start(1), word.end(1))))
                .orElse(end);
    }

    /** A colon also ends an exception's class, a part of a sentence, or a host. */
    private int afterColon(String key, int start, int value) {
        boolean isClass = key.indexOf('$') >= 0
                || (key.indexOf('.') != key.lastIndexOf('.')
                        && Character.isUpperCase(key.charAt(Math.min(key.length() - 1, key.lastIndexOf('.') + 1))));
        boolean isPort = text.charAt(value - 1) == ':'
                && !SecretKeys.isPassword(key)
                && lookingAt(NUMBER, value).isPresent();
        if (isName || isClass || isPort || key.equalsIgnoreCase("signature")) {
            return value;
        }
        boolean yaml =
                startsALine(start) && (start > 0 || key.indexOf('.') > 0) && !Character.isUpperCase(key.charAt(0));
        return value(
                key, value, yaml, !yaml && key.chars().allMatch(Character::isLetter) && text.charAt(value - 1) != ':');
    }

    private boolean startsALine(int start) {
        int at = start;
        while (at > 0 && (text.charAt(at - 1) == ' ' || text.charAt(at - 1) == '\t')) {
            at--;
        }
        return at == 0 || text.charAt(at - 1) == '\n';
    }

    /**
     * Masks the value that starts here.
     *
     * @param ownLine the key starts its line, so an unquoted value may have spaces
     * @param inASentence what follows may only be more words
     */
    private int value(String key, int start, boolean ownLine, boolean inASentence) {
        Optional<Matcher> block = lookingAt(YAML_BLOCK, start);
        if (block.isPresent()) {
            return maskValue(block.get().end(), endOfLine(block.get().end()));
        }
        if (lookingAt(LOGIN_MODULE, start).isPresent()) {
            return start;
        }
        Optional<Matcher> opening = lookingAt(OPENING, start);
        if (opening.isPresent()) {
            int from = opening.get().end();
            int to = closing(opening.get().group(), from);
            // A parser's "unexpected token: 'x'".
            return inASentence && key.equalsIgnoreCase("token") && to - from < 8 ? from : maskValue(from, to);
        }
        if (start < text.length() && "{[".indexOf(text.charAt(start)) >= 0) {
            // An object's fields are masked one by one.
            return lookingAt(OPENING, start + 1).isPresent() && text.charAt(start) == '{'
                    ? start
                    : maskValue(
                            start, Math.min(text.length(), closing(text.charAt(start) == '{' ? "}" : "]", start) + 1));
        }
        Optional<Matcher> scheme = lookingAt(SCHEME, start);
        int from = scheme.map(Matcher::end).orElse(start);
        int to = endOfWord(from);
        String word = text.substring(from, to);
        if (inASentence
                && scheme.isEmpty()
                && PROSE.matcher(word).matches()
                && (!SecretKeys.isPassword(key)
                        || word.length() < 3
                        || word.indexOf('.') != word.lastIndexOf('.')
                        || SENTENCE_STARTS.contains(word.toLowerCase(Locale.ROOT)))) {
            return from;
        }
        boolean header = key.equalsIgnoreCase("cookie")
                || key.equalsIgnoreCase("set-cookie")
                || (key.equalsIgnoreCase("authorization") && scheme.isEmpty());
        return isNoSecret(word) ? from : maskValue(from, header || ownLine ? endOfLine(from) : to);
    }

    /** Up to a space or the next key, without the punctuation that ends it. */
    private int endOfWord(int start) {
        int end = start;
        while (end < text.length()
                && text.charAt(end) > ' '
                && ("&;,%\\<\"'`".indexOf(text.charAt(end)) < 0
                        || lookingAt(NEXT_KEY, end).isEmpty())) {
            end++;
        }
        while (end > start && ",;)}]\"'`\\".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return end;
    }

    /** A quote that is escaped, doubled or in the middle of a word does not close a value. Nor does the line's end leave one open. */
    private int closing(String quote, int start) {
        for (int at = start; at < text.length(); at++) {
            if (text.charAt(at) == '\n') {
                return at;
            }
            int after = at + quote.length();
            if (text.startsWith(quote, at) && (at == start || text.charAt(at - 1) != '\\')) {
                if (at > start
                        && quote.length() == 1
                        && quote.charAt(0) == '\''
                        && text.startsWith("''", at)
                        && after + 1 < text.length()
                        && Character.isLetterOrDigit(text.charAt(after + 1))) {
                    at++;
                } else if (after == text.length() || !Character.isLetterOrDigit(text.charAt(after))) {
                    return at;
                }
            }
        }
        return text.length();
    }

    private int indexOf(String part, int start) {
        int found = text.indexOf(part, start);
        return found < 0 ? text.length() : found;
    }

    private int endOfLine(int start) {
        return indexOf("\n", start);
    }

    private Optional<Matcher> lookingAt(Pattern pattern, int start) {
        return Optional.of(pattern.matcher(text).region(start, text.length())).filter(Matcher::lookingAt);
    }

    private int maskValue(int start, int end) {
        return isNoSecret(text.substring(start, end)) ? start : mask(start, end);
    }

    private int mask(int start, int end) {
        masked.append(text, copied, start).append(MASK);
        copied = end;
        return end;
    }
}
