package io.tidewatch.notification.web.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.events.Diagnosis;
import io.tidewatch.messages.Report;
import io.tidewatch.notification.fleet.history.Interruption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds up a report from its rows. It keeps no run, so that a long time fits in memory. */
public final class ReportBuilder {
    private static final int WORST = 10;

    private final Availability.Context context;
    private final boolean untilNow;
    private final Map<UUID, Integer> restartsSeen;
    private final Map<UUID, Tally> byJob = new HashMap<>();
    private final Map<String, UUID> runByKind = new HashMap<>();
    private final Map<String, Report.RuleCount> byRule = new HashMap<>();
    private final Tally total = new Tally();
    private final long stepMs;
    private final int[] failuresByStep;
    private final int[] pagesByStep;

    private static final class Tally {
        final Availability availability = new Availability();
        final List<String> kinds = new ArrayList<>();
        final LongSummaryStatistics toAcknowledge = new LongSummaryStatistics();
        final LongSummaryStatistics toRecover = new LongSummaryStatistics();
        int restarts;
        int pages;
    }

    /** {@code restartsSeen} counts, by run, those that were seen in the report's time. */
    public ReportBuilder(
            Instant since,
            Instant until,
            Instant now,
            Instant recordedSince,
            List<Interruption> interruptions,
            Map<UUID, Integer> restartsSeen) {
        this.context = Availability.Context.of(since, until, recordedSince, interruptions);
        this.untilNow = !until.isBefore(now);
        this.restartsSeen = restartsSeen;
        long lengthMs = context.until() - context.since();
        this.stepMs = (lengthMs > Duration.ofDays(2).toMillis() ? Duration.ofDays(1) : Duration.ofHours(1)).toMillis();
        this.failuresByStep = new int[(int) ((lengthMs + stepMs - 1) / stepMs)];
        this.pagesByStep = new int[failuresByStep.length];
    }

    public void add(ReportRows.RunRow run, ReportRows.ClusterRow cluster) {
        Long end = run.end();
        if (end != null
                && end < context.since()
                && !(run.leftItsJobDown() && requireNonNullElse(run.nextStart(), Long.MAX_VALUE) > context.since())) {
            return;
        }
        Tally job = tallyOf(run.job());
        job.availability.add(run, cluster, context);
        boolean endsWithin = end == null ? untilNow : end < context.until();
        // Flink's count has those before we watched too, but no times.
        int restarts =
                run.start() >= context.since() && endsWithin ? run.restarts() : restartsSeen.getOrDefault(run.id(), 0);
        job.restarts += restarts;
        total.restarts += restarts;
        if (end == null || end < context.since() || !endsWithin) {
            return;
        }
        if (run.failed()) {
            String kind = requireNonNullElse(run.kind(), "");
            runByKind.putIfAbsent(kind, run.id());
            job.kinds.add(kind);
            total.kinds.add(kind);
            failuresByStep[stepOf(end)]++;
        }
        if (run.nextStart() != null) {
            job.toRecover.accept(Math.max(0, run.nextStart() - end));
            total.toRecover.accept(Math.max(0, run.nextStart() - end));
        }
    }

    public void add(ReportRows.AlertRow alert) {
        List<Tally> counted =
                new ArrayList<>(alert.jobs().stream().map(this::tallyOf).toList());

        byRule.merge(
                alert.rule(),
                new Report.RuleCount(alert.rule(), 1, alert.paged() ? 1 : 0),
                (sum, one) -> new Report.RuleCount(alert.rule(), sum.alerts() + 1, sum.pages() + one.pages()));
        if (alert.paged()) {
            counted.add(total);
            pagesByStep[stepOf(alert.startedAt().toEpochMilli())]++;
            for (Tally tally : counted) {
                tally.pages++;
                Optional.ofNullable(alert.acknowledgedAt())
                        .ifPresent(at -> tally.toAcknowledge.accept(
                                Duration.between(alert.startedAt(), at).toMillis()));
            }
        }
    }

    private Tally tallyOf(UUID job) {
        return byJob.computeIfAbsent(job, unused -> new Tally());
    }

    private int stepOf(long time) {
        return (int) Math.min(failuresByStep.length - 1L, (time - context.since()) / stepMs);
    }

    public Set<UUID> jobs() {
        return byJob.keySet();
    }

    /** One failed run for each kind of failure. Diagnosing them all would take too long. */
    public Collection<UUID> runsToDiagnose() {
        return runByKind.values();
    }

    /** {@code jobs} are those of {@link #jobs}, in the report's order. {@code categories} are of {@link #runsToDiagnose}. */
    public Report build(
            List<ReportRows.JobRow> jobs,
            Map<UUID, Diagnosis.Category> categories,
            List<Report.NotRestorable> notRestorable,
            List<Report.DataLoss> losses,
            List<Report.TimeToSpare> leastTime) {
        Function<Tally, Map<String, Integer>> categoriesOf = tally -> tally.kinds.stream()
                .map(kind -> categories
                        .getOrDefault(runByKind.get(kind), Diagnosis.Category.UNKNOWN)
                        .toString())
                .collect(toMap(category -> category, category -> 1, Integer::sum, TreeMap::new));
        List<Report.Item> items = jobs.stream()
                .map(job -> item(job, tallyOf(job.id()), categoriesOf))
                .toList();
        long downMs = items.stream().mapToLong(Report.Item::downtimeMs).sum();
        Report.Totals totals = new Report.Totals(
                items.size(),
                total.kinds.size(),
                total.restarts,
                total.pages,
                downMs,
                items.stream().mapToLong(Report.Item::unknownMs).sum(),
                share(items.stream().mapToLong(Report.Item::uptimeMs).sum(), downMs),
                categoriesOf.apply(total),
                mean(total.toAcknowledge),
                mean(total.toRecover));
        return new Report(
                Instant.ofEpochMilli(context.since()),
                Instant.ofEpochMilli(context.until()),
                totals,
                items,
                items.stream()
                        .filter(Report.Item::hadTrouble)
                        .sorted(Report.WORST_FIRST)
                        .limit(WORST)
                        .toList(),
                byRule.values().stream()
                        .sorted(comparing(Report.RuleCount::pages)
                                .thenComparing(Report.RuleCount::alerts)
                                .reversed()
                                .thenComparing(Report.RuleCount::rule))
                        .toList(),
                notRestorable,
                IntStream.range(0, failuresByStep.length)
                        .mapToObj(step -> new Report.Step(
                                Instant.ofEpochMilli(context.since() + step * stepMs),
                                failuresByStep[step],
                                pagesByStep[step]))
                        .toList(),
                losses,
                leastTime);
    }

    private static Report.Item item(
            ReportRows.JobRow job, Tally tally, Function<Tally, Map<String, Integer>> categoriesOf) {
        Availability.Times times = tally.availability.times();
        return new Report.Item(
                job.id(),
                job.newestRun(),
                job.name(),
                job.source(),
                job.scope(),
                job.labels(),
                tally.kinds.size(),
                tally.restarts,
                tally.pages,
                times.upMs(),
                times.downMs(),
                times.unknownMs(),
                share(times.upMs(), times.downMs()),
                categoriesOf.apply(tally),
                mean(tally.toAcknowledge),
                mean(tally.toRecover));
    }

    private static @Nullable Double share(long upMs, long downMs) {
        return upMs + downMs == 0 ? null : upMs / (double) (upMs + downMs);
    }

    private static @Nullable Long mean(LongSummaryStatistics times) {
        return times.getCount() == 0 ? null : Math.round(times.getAverage());
    }
}
