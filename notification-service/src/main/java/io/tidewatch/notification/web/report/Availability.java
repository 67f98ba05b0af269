package io.tidewatch.notification.web.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.tidewatch.notification.fleet.history.Interruption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Sorts one job's time into up, down and unknown. Where runs overlap, one that works is enough. */
final class Availability {
    /**
     * What all jobs of a report share.
     *
     * @param recordedSince older interruptions have been deleted, so older time is unknown
     */
    record Context(
            long since, long until, long recordedSince, Map<Interruption.Kind, Map<String, Periods>> interruptions) {
        static Context of(Instant since, Instant until, Instant recordedSince, List<Interruption> interruptions) {
            return new Context(
                    since.toEpochMilli(),
                    until.toEpochMilli(),
                    recordedSince.toEpochMilli(),
                    interruptions.stream()
                            .collect(groupingBy(
                                    Interruption::kind,
                                    groupingBy(
                                            Interruption::subject,
                                            mapping(
                                                    each -> new Periods.Period(
                                                            each.since().toEpochMilli(),
                                                            each.until().toEpochMilli()),
                                                    collectingAndThen(toList(), Periods::union))))));
        }

        private Periods of(Interruption.Kind kind, Object subject) {
            return interruptions.getOrDefault(kind, Map.of()).getOrDefault(subject.toString(), Periods.NONE);
        }

        private Periods clipped(long from, long to) {
            return Periods.of(Math.max(from, since), Math.min(to, until));
        }

        private Periods polled(Periods time, ReportRows.ClusterRow cluster) {
            long from = cluster.watchedSince() == null
                    ? until
                    : Math.max(recordedSince, cluster.watchedSince().toEpochMilli());
            return time.minus(Periods.of(since, from)).minus(of(Interruption.Kind.NOT_POLLED, cluster.shard()));
        }
    }

    record Times(long upMs, long downMs, long unknownMs) {}

    private final List<Periods.Period> wanted = new ArrayList<>();
    private final List<Periods.Period> seen = new ArrayList<>();
    private final List<Periods.Period> up = new ArrayList<>();

    void add(ReportRows.RunRow run, ReportRows.ClusterRow cluster, Context context) {
        long end = requireNonNullElse(run.end(), context.until());
        Periods life = context.clipped(run.start(), end);
        Periods answered = context.polled(life, cluster).minus(context.of(Interruption.Kind.UNREACHABLE, cluster.id()));
        wanted.addAll(life.parts());
        seen.addAll(answered.parts());
        if (run.ran()) {
            up.addAll(answered.minus(context.of(Interruption.Kind.NOT_WORKING, run.id()))
                    .parts());
        }
        if (run.leftItsJobDown() && (run.nextStart() != null || !cluster.removed())) {
            // An application's JobManager exits with its job, so a cluster that does not answer then hides nothing.
            Periods down = context.clipped(
                    end,
                    Math.min(
                            requireNonNullElse(run.nextStart(), Long.MAX_VALUE),
                            end + ReportRows.LONGEST_DOWNTIME.toMillis()));
            wanted.addAll(down.parts());
            seen.addAll(context.polled(down, cluster).parts());
        }
    }

    /** Each of the three lists lies within the one before it. */
    Times times() {
        long upMs = Periods.union(up).millis();
        long seenMs = Periods.union(seen).millis();
        return new Times(upMs, seenMs - upMs, Periods.union(wanted).millis() - seenMs);
    }
}
