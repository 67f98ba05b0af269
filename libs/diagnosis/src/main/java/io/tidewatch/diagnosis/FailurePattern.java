package io.tidewatch.diagnosis;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.tidewatch.events.Diagnosis.Category;
import io.tidewatch.settings.DiagnosisSettings;
import io.tidewatch.settings.NamePattern;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One kind of failure: how to recognize it, and what it means. The catalogue's first lines describe each part. */
record FailurePattern(
        String title,
        Category category,
        @Nullable Boolean retryHelps,
        String advice,
        Phrases signs,
        @Nullable Pattern regex,
        Phrases thrownIn,
        boolean thrownByJob,
        Phrases with,
        Phrases unless) {

    /** {@code sign} is in the text of the link's level. */
    record Match(FailurePattern pattern, Chain.Link link, Span sign) {}

    static FailurePattern of(String name, DiagnosisSettings.Pattern own) {
        return new FailurePattern(
                own.title().orElse(name),
                own.category(),
                own.retryHelps().orElse(null),
                own.advice(),
                phrases(own.signs()),
                own.regex().map(text -> NamePattern.parse(text).regex()).orElse(null),
                phrases(own.thrownIn()),
                false,
                phrases(own.with()),
                phrases(own.unless()));
    }

    private static Phrases phrases(Optional<String> lines) {
        return new Phrases(lines.stream().flatMap(String::lines).map(String::strip));
    }

    /** At the innermost level that fits. */
    Optional<Match> match(Chain chain) {
        if (regex == null && !signs.isEmpty() && !signs.areIn(chain.searchableMessages())) {
            return Optional.empty();
        }
        for (Chain.Link link : chain.links()) {
            if ((thrownByJob && !link.thrownByJob()) || !(thrownIn.isEmpty() || thrownIn.areIn(link.thrownIn()))) {
                continue;
            }
            Optional<Span> sign = signIn(link);
            if (sign.isPresent()) {
                boolean holds =
                        !unless.areIn(chain.searchableMessages()) && (with.isEmpty() || with.areIn(chain.everything()));
                return holds ? Optional.of(new Match(this, link, sign.get())) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    private Optional<Span> signIn(Chain.Link link) {
        if (regex == null) {
            return signs.isEmpty() ? Optional.of(Span.NONE) : signs.find(link.text());
        }
        Matcher found = regex.matcher(link.level().text());
        return signs.find(link.text())
                .or(() -> found.find() ? Optional.of(new Span(found.start(), found.end())) : Optional.empty());
    }
}
