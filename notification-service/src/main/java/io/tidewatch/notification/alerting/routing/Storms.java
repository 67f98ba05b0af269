package io.tidewatch.notification.alerting.routing;

import io.tidewatch.events.Ids;
import io.tidewatch.events.StormGroup;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.alerting.rules.Wording;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A storm is an alert that groups many alerts of one rule, severity and source. Its runs and summary come from those. */
public final class Storms {
    private Storms() {}

    static AlertRecord beginningWith(AlertRecord first, Instant now) {
        Labels labels = new Labels(first.labels().source(), List.of(), "", "", List.of());
        String subject = "storm " + labels.source() + " " + first.severity();
        UUID id = Ids.of("storm ", first.id(), now);
        return AlertRecord.of(id, first.rule(), first.severity(), null, subject, labels, now)
                .withIsStorm(true);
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
