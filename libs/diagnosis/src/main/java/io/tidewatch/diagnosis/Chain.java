package io.tidewatch.diagnosis;

import static java.util.stream.Collectors.joining;

import io.tidewatch.diagnosis.Packages.Owner;
import io.tidewatch.events.Cause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One failure's levels, made ready for matching. */
final class Chain {
    /** Of a longer chain, the innermost levels are kept. */
    private static final int MAX_LEVELS = 60;

    /**
     * @param thrownIn the nearest frame outside the JDK and the helper libraries
     * @param wrapper whether the level only passes on what is inside it
     */
    record Link(Level level, SearchText text, SearchText thrownIn, boolean thrownByJob, boolean wrapper) {}

    private final Cause cause;
    private final Packages packages;
    private final List<Link> links = new ArrayList<>();

    /** Without the frames of a client, which only waited for the job. */
    private final List<String> frames = new ArrayList<>();

    private final String messages;
    private final SearchText searchableMessages;
    private @Nullable SearchText everything;

    Chain(Cause cause, Catalogue catalogue) {
        this.cause = cause;
        this.packages = catalogue.packages();
        List<Level> all = TraceParser.parse(cause.trace().isBlank() ? cause.summary() : cause.trace());
        List<Level> levels = all.subList(Math.max(0, all.size() - MAX_LEVELS), all.size());
        String origin = "";
        for (Level level : levels) {
            SearchText text = new SearchText(level.text());
            boolean client = catalogue.clients().areIn(text);
            if (client) {
                frames.clear();
                origin = "";
            } else {
                frames.addAll(0, level.frames());
                // A cause shares the frames that it leaves out with the level around it.
                origin = first(level.frames(), owner -> owner != Owner.JDK && owner != Owner.HELPER)
                        .orElse(origin);
            }
            boolean byJob = !origin.isEmpty() && packages.ownerOf(origin) == Owner.JOB;
            boolean wrapper = client || catalogue.wrappers().areIn(text);
            links.add(0, new Link(level, text, new SearchText(origin), byJob, wrapper));
        }
        messages = levels.stream().map(Level::text).distinct().collect(joining("\n"));
        searchableMessages = new SearchText(messages);
    }

    /** The innermost first. */
    List<Link> links() {
        return links;
    }

    /** The innermost level that says something. An exception counts for more than the text that follows a trace. */
    Optional<Link> innermost() {
        return links.stream()
                .filter(link -> !link.level().text().isEmpty())
                .min(Comparator.comparing(Link::wrapper)
                        .thenComparing(link -> link.level().type().isEmpty()
                                && link.level().frames().isEmpty()));
    }

    /** Each level's class and message, the outermost first. */
    String messages() {
        return messages;
    }

    SearchText searchableMessages() {
        return searchableMessages;
    }

    /** The frames and Flink's failure labels too. Few patterns get as far as to need it. */
    SearchText everything() {
        if (everything == null) {
            StringBuilder text = new StringBuilder(messages);
            links.forEach(link ->
                    link.level().frames().forEach(frame -> text.append('\n').append(frame)));
            cause.labels()
                    .forEach((key, value) ->
                            text.append("\nlabel ").append(key).append('=').append(value));
            everything = new SearchText(text.toString());
        }
        return everything;
    }

    /** The job's own first frame, or else a library's. */
    Optional<String> frame() {
        return first(frames, owner -> owner == Owner.JOB).or(() -> first(frames, owner -> owner == Owner.LIBRARY));
    }

    private Optional<String> first(List<String> among, Predicate<Owner> wanted) {
        return among.stream()
                .filter(frame -> wanted.test(packages.ownerOf(frame)))
                .findFirst();
    }
}
