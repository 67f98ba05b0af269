package io.tidewatch.settings;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Picks YARN applications by whose they are. An empty list picks all. */
public interface Owners {
    Optional<List<String>> users();

    Optional<List<String>> queues();

    Optional<List<String>> tags();

    static boolean pick(Owners owners, String user, String queue, Collection<String> tags) {
        return any(owners.users(), user::equals)
                && any(owners.queues(), wanted -> isWithin(queue, wanted))
                // YARN turns tags into lower case.
                && any(owners.tags(), wanted -> tags.stream().anyMatch(wanted::equalsIgnoreCase));
    }

    private static boolean any(Optional<List<String>> wanted, Predicate<String> fits) {
        return wanted.map(list -> list.stream().anyMatch(fits)).orElse(true);
    }

    /** YARN reports a queue by its path or by its last part, and people name either, or a parent. */
    private static boolean isWithin(String queue, String wanted) {
        String path = queue.startsWith("root.") ? queue : "root." + queue;
        return !queue.isEmpty() && ("." + path + ".").contains("." + wanted + ".");
    }
}
