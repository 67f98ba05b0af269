package io.tidewatch.diagnosis;

import static io.tidewatch.events.Diagnosis.MAX_SUMMARY;

import io.tidewatch.diagnosis.Chain.Link;
import io.tidewatch.events.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the words that tell first, and fills the rest of the summary from the other levels. */
final class Summaries {
    private static final String SEPARATOR = " | ";

    /** What the second level may take from the first. */
    private static final int RESERVED = 120;

    /** A shorter piece of a level says nothing. */
    private static final int SHORTEST = 45;

    /** A message that starts like an earlier one for this long only repeats it. */
    private static final int SAME_START = 80;

    private static final Pattern ADDRESS = Pattern.compile("\\w:\\d{2,5}\\b(?![:.]\\d)|\\w:/|(?i:host)[ =]");
    private static final Pattern SHADED = Pattern.compile("^.*\\.shaded\\.");
    private static final Pattern WELL_KNOWN = Pattern.compile("java\\.|org\\.apache\\.(?:flink|spark)\\.");
    private static final Pattern SPARK_TASK =
            Pattern.compile("Job aborted due to stage failure: .{1,200}?\\(TID .{1,300}?\\): ", Pattern.DOTALL);
    private static final Pattern SPACES = Pattern.compile(" {2,}");
    private static final Pattern LONG_ID = Pattern.compile("(?<![0-9a-f])([0-9a-f]{8})[0-9a-f]{24,}+");
    private static final Pattern LONG_WORD = Pattern.compile("(?<!\\S)\\S{101,}+");

    private Summaries() {}

    /** {@code sign} is in the text of {@code telling}. */
    static String of(Chain chain, Link telling, Span sign) {
        Level level = telling.level();
        List<Link> others = others(chain, telling);
        int reserved = others.stream()
                .filter(link -> isImportant(chain, link))
                .findFirst()
                .map(link -> Math.min(RESERVED, words(link.level()).length() + SEPARATOR.length()))
                .orElse(0);
        String signWords = oneLine(level.text().substring(sign.start(), sign.end()));
        StringBuilder summary = new StringBuilder(around(signWords, words(level), MAX_SUMMARY - reserved));
        String system = packageOfLibrary(level);
        if (summary.indexOf(level.simpleType()) == 0 && summary.length() + system.length() <= MAX_SUMMARY - reserved) {
            summary.insert(0, system);
        }
        for (Link link : others) {
            String other = words(link.level());
            int room = MAX_SUMMARY - summary.length() - SEPARATOR.length();
            if (room >= Math.min(SHORTEST, other.length())) {
                summary.append(summary.isEmpty() ? "" : SEPARATOR).append(around("", other, room));
            }
        }
        return summary.toString();
    }

    /** The innermost first, then those that name a host or a path, then the rest from the inside out. */
    private static List<Link> others(Chain chain, Link telling) {
        List<Link> candidates = chain.links().stream()
                .filter(link -> !link.wrapper() && link.level().text().chars().anyMatch(Character::isLetter))
                .filter(link ->
                        isImportant(chain, link) || !link.level().message().isEmpty())
                .sorted(Comparator.comparing(link -> !isImportant(chain, link)))
                .toList();
        List<Link> others = new ArrayList<>();
        StringBuilder said = new StringBuilder(telling.level().text());
        for (Link link : candidates) {
            Level level = link.level();
            String words = level.message().isEmpty() ? level.type() : level.message();
            if (said.indexOf(words.substring(0, Math.min(words.length(), SAME_START))) < 0) {
                others.add(link);
                said.append('\n').append(level.text());
            }
        }
        return others;
    }

    private static boolean isImportant(Chain chain, Link link) {
        return chain.innermost().equals(Optional.of(link))
                || ADDRESS.matcher(link.level().message()).find();
    }

    /** Often only the package says whose TimeoutException it is. */
    private static String packageOfLibrary(Level level) {
        String name = SHADED.matcher(level.type()).replaceFirst("");
        return WELL_KNOWN.matcher(name).lookingAt()
                ? ""
                : name.substring(
                        0, Math.max(0, name.length() - level.simpleType().length()));
    }

    private static String words(Level level) {
        Matcher spark = SPARK_TASK.matcher(level.message());
        if (spark.lookingAt() && spark.end() < level.message().length()) {
            return oneLine(level.message().substring(spark.end()));
        }
        String type = level.simpleType().equals("SerializedThrowable") ? "" : level.simpleType();
        return oneLine(new Level(type, level.message(), List.of()).text());
    }

    private static String oneLine(String text) {
        return SPACES.matcher(Text.oneLine(text)).replaceAll(" ").strip();
    }

    /** At most {@code room} characters of the text, which hold the sign and what follows it. */
    private static String around(String sign, String whole, int room) {
        if (whole.length() <= room) {
            return whole;
        }
        String text = compact(whole);
        String compactSign = compact(sign);
        int start = Math.max(0, text.indexOf(compactSign));
        int wanted = Math.min(compactSign.length() + SHORTEST, text.length() - start);
        if (text.length() <= room || start + wanted < room) {
            return Text.shortened(text, room);
        }
        String head = Text.shortened(text, room / 4) + " ";
        int earliest = Math.min(start, Math.max(head.length(), start + wanted - (room - head.length())));
        int sentence = text.lastIndexOf(". ", start - 2) + 2;
        int word = Math.min(start, text.indexOf(' ', earliest) + 1);
        int from = sentence >= earliest ? sentence : Math.max(earliest, word);
        return Text.shortened(head + text.substring(from), room);
    }

    /** Ids and the middle of long paths are the first to go. */
    private static String compact(String text) {
        return LONG_WORD
                .matcher(LONG_ID.matcher(text).replaceAll("$1…"))
                .replaceAll(word -> Matcher.quoteReplacement(word.group().substring(0, 45) + "…"
                        + word.group().substring(word.group().length() - 50)));
    }
}
