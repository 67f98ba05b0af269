package io.tidewatch.notification.alerting.messages;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.StormGroup;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the failures of a storm's jobs have in common.
 *
 * @param diagnoses one for each job that has one
 * @param jobs how many jobs there are in all
 */
record StormDiagnosis(List<Diagnosis> diagnoses, int jobs) {
    /** A worker is "host:port-id", "container @ host:port", or Spark's "host executor 2". */
    private static final Pattern HOST = Pattern.compile("(?<![\\w.-])([\\w.-]++)(?::\\d|,? executor )");

    List<StormGroup> groups() {
        Optional<String> sharedByAll = diagnoses.size() == jobs ? sharedHost(diagnoses) : Optional.empty();
        return diagnoses.stream().collect(groupingBy(each -> each.category() + " " + each.title())).values().stream()
                .map(same -> new StormGroup(
                        same.size(),
                        same.get(0).category(),
                        same.get(0).title(),
                        sharedByAll
                                .or(() -> sharedHost(same).filter(unused -> same.size() < diagnoses.size()))
                                .orElse(null)))
                .sorted(comparing(StormGroup::jobs)
                        .reversed()
                        .thenComparing(StormGroup::category)
                        .thenComparing(StormGroup::title))
                .toList();
    }

    /** Present if every job has the same kind of failure. It keeps only what is true of them all. */
    Optional<Diagnosis> common() {
        if (diagnoses.size() != jobs || groups().size() != 1) {
            return Optional.empty();
        }
        Diagnosis first = diagnoses.get(0);
        return Optional.of(new Diagnosis(
                first.category(),
                first.title(),
                Objects.requireNonNullElse(shared(each -> Optional.of(each.summary())), first.title()),
                shared(each -> Optional.ofNullable(each.operator())),
                shared(each -> Optional.ofNullable(each.worker())),
                shared(each -> Optional.ofNullable(each.frame())),
                shared(each -> Optional.ofNullable(each.retryHelps())),
                first.advice()));
    }

    private <T> @Nullable T shared(Function<Diagnosis, Optional<T>> part) {
        return sameIn(diagnoses, part).orElse(null);
    }

    /** One job shares its host with nobody. */
    private static Optional<String> sharedHost(List<Diagnosis> some) {
        return some.size() < 2 ? Optional.empty() : sameIn(some, StormDiagnosis::host);
    }

    private static <T> Optional<T> sameIn(List<Diagnosis> some, Function<Diagnosis, Optional<T>> part) {
        List<Optional<T>> values = some.stream().map(part).distinct().toList();
        return values.size() == 1 ? values.get(0) : Optional.empty();
    }

    private static Optional<String> host(Diagnosis diagnosis) {
        return Optional.ofNullable(diagnosis.worker())
                .map(HOST::matcher)
                .filter(Matcher::find)
                .map(found -> found.group(1));
    }
}
