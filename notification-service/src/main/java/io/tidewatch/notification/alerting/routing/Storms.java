package io.tidewatch.notification.alerting.routing;

import io.tidewatch.events.Ids;
import io.tidewatch.events.StormGroup;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.alerting.rules.Wording;
import io.tidewatch.settings.RuleDefinition;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A storm is an alert that groups many alerts of one rule, severity and source. Its runs and summary come from those. */
public final class Storms {
    public static final String SUBJECT = "storm ";

    private Storms() {}

    /** The default severity is left out, so that storms stored by release 0.1.0 keep their subject. */
    static String subjectFor(AlertRecord member) {
        boolean usual = RuleDefinition.named(member.rule())
                .filter(rule -> rule.defaultSeverity() == member.severity())
                .isPresent();
        return SUBJECT + member.labels().source() + (usual ? "" : " " + member.severity());
    }

    static AlertRecord beginningWith(AlertRecord first, Instant now) {
        Labels labels = new Labels(first.labels().source(), List.of(), "", "", List.of());
        UUID id = Ids.of(SUBJECT, first.id(), now);
        return AlertRecord.of(id, first.rule(), first.severity(), null, subjectFor(first), labels, now);
    }

    public static AlertRecord filled(AlertRecord storm, List<AlertRecord> members, List<StormGroup> groups) {
        List<String> names = members.stream()
                .flatMap(member -> member.labels().jobs().isEmpty()
                        ? Stream.ofNullable(member.cluster())
                        : member.labels().jobs().stream())
                .distinct()
                .toList();
        String summary = "%d more %s on %s (%s)"
                .formatted(members.size(), storm.rule(), storm.labels().source(), Wording.some(names));
        String causes = StormGroup.inWords(groups);
        Stream<UUID> runs = members.stream().flatMap(member -> member.runs().stream());
        return storm.saying(
                causes.isEmpty() ? summary : summary + ". " + causes,
                null,
                runs.distinct().toList());
    }
}
