package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.ArchiveCleared;
import io.tidewatch.events.ArchiveEvent;
import io.tidewatch.events.ArchiveRefused;
import io.tidewatch.events.Ids;
import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.AlertChanges;
import java.util.List;
import java.util.UUID;

/** A file in an archive directory cannot be read. It resolves when the file is read or deleted. */
public final class ArchiveUnreadable extends Rule {
    /** Short enough for an index, however long the path is. */
    public static String subject(ArchiveEvent event) {
        return Text.name(event.path());
    }

    public AlertChanges evaluate(ArchiveEvent event, GeneralContext context) {
        if (event instanceof ArchiveRefused refused && context.open().isEmpty()) {
            String summary = "The archive " + Text.oneLine(subject(event)) + " cannot be read";
            String cause = "It is skipped because " + refused.reason()
                    + ". Repair or delete it. It is read again when it changes.";
            UUID id = Ids.of(name(), event.path(), event.observedAt());
            return new AlertChanges(List.of(context.alert(this, id, subject(event), summary, cause)), List.of());
        }
        return new AlertChanges(List.of(), event instanceof ArchiveCleared ? context.open() : List.of());
    }
}
