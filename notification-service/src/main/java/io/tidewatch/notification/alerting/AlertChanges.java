package io.tidewatch.notification.alerting;

import java.util.List;

/** What the rules decided. An alert can be both fired and resolved. */
public record AlertChanges(List<AlertRecord> fired, List<AlertRecord> resolved) {
    public static final AlertChanges NONE = new AlertChanges(List.of(), List.of());

    public static AlertChanges merged(List<AlertChanges> all) {
        return new AlertChanges(
                all.stream().flatMap(each -> each.fired.stream()).toList(),
                all.stream().flatMap(each -> each.resolved.stream()).toList());
    }

    public boolean isEmpty() {
        return fired.isEmpty() && resolved.isEmpty();
    }
}
