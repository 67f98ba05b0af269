package io.tidewatch.notification.web.dashboard;

import static io.tidewatch.notification.Timeline.Job.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.fleet.clusters.ReceivedHeartbeat;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.query.FleetQueries;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FleetTest {
    private static final FleetQueries.Search ALL = search(null, null);

    private final Timeline timeline = new Timeline();

    private static FleetQueries.Search search(String text, String show) {
        return new FleetQueries.Search(Params.search(text), show, null, null, null, LabelFilter.NONE);
    }

    /** Read two rows at a time. */
    private List<String> names(FleetQueries.Search search) {
        return timeline.jdbi.withHandle(handle -> {
            FleetQueries store = new FleetQueries(handle);
            List<String> names = new ArrayList<>();
            for (String cursor = ""; cursor != null; ) {
                StableList<FleetQueries.Row> page = StableList.of(
                        List.of(),
                        store.find(search, new Paging("2", cursor)).ids(),
                        ids -> store.rows(ids, Timeline.START, Timeline.policy().diagnoses()),
                        FleetQueries.Row::id,
                        FleetQueries.Row::isAlerting);
                page.rows().forEach(row -> names.add(row.job().name() + row.rules()));
                cursor = page.next();
            }
            return names;
        });
    }

    private List<Integer> counts(FleetQueries.Search search) {
        return timeline.jdbi.withHandle(handle -> new FleetQueries(handle)
                .find(search, Paging.first(1)).counts().stream()
                        .map(FleetQueries.Count::jobs)
                        .toList());
    }

    @Test
    void jobsWithAlertsComeFirstAndAJobIsAsItsNewestRunIs() {
        timeline.at(5)
                .report(running("1", "a-done", 0).in(JobState.FINISHED))
                .report(running("2", "b-well", 0))
                .report(running("3", "c-restarting", 0).in(JobState.RESTARTING))
                .report(running("4", "d-100%", 0).failed("Boom"));
        assertThat(names(ALL)).containsExactly("d-100%[job-failed]", "c-restarting[]", "b-well[]", "a-done[]");
        assertThat(names(search("%", null))).containsExactly("d-100%[job-failed]");
        assertThat(names(search("2", null))).containsExactly("b-well[]");

        timeline.at(9).report(running("5", "d-100%", 8));
        assertThat(names(search("EAST", "RUNNING"))).containsExactly("b-well[]", "d-100%[]");
    }

    @Test
    void aRunThatLostItsStateIsMarkedAndNotTheRunBeforeIt() {
        timeline.at(5).report(running("1", "orders", 0).checkpoint(1, 4).failed("Boom"));
        timeline.at(20)
                .report(running("2", "orders", 18).checkpoint(1, 19))
                .live("2")
                .at(40)
                .heartbeat();

        assertThat(names(ALL)).containsExactly("orders[started-without-state]");
        assertThat(counts(new FleetQueries.Search(null, null, FleetQueries.LIVE, null, null, LabelFilter.NONE)))
                .containsExactly(1, 0, 0, 0);
    }

    @Test
    void anUnreachableClusterIsOneRowBelowEachFailureUntilItsJobsAreAskedFor() {
        timeline.at(5).report(running("0", "failed", 0).failed("Boom")).report(running("9", "well", 0));
        timeline.on(new Cluster("west", "west", "flink", "http://jm2"));
        Stream.of("1", "2", "3").forEach(id -> timeline.report(running(id, "hung-" + id, 0)));
        timeline.live("1", "2", "3").at(10).missed().at(100).heartbeat();

        assertThat(names(ALL))
                .map(name -> name.replaceAll("-\\d", ""))
                .containsExactly("failed[job-failed]", "hung[cluster-unreachable]", "well[]");
        assertThat(timeline.jdbi
                        .<Map<UUID, Integer>, RuntimeException>withHandle(handle -> new FleetQueries(handle)
                                .find(ALL, Paging.first(9))
                                .clusters())
                        .values())
                .containsExactly(3);
        assertThat(counts(ALL)).containsExactly(4, 0, 1, 0);
        assertThat(names(search(null, "ALERTING"))).hasSize(4).startsWith("failed[job-failed]");
    }

    @Test
    void theNewestTroubleIsFirst() {
        timeline.at(5).report(running("1", "b", 0).failed("Boom"));
        timeline.at(6).report(running("2", "a", 0).failed("Boom"));
        timeline.at(7).report(running("3", "c", 0).failed("Boom"));

        assertThat(names(ALL)).containsExactly("c[job-failed]", "a[job-failed]", "b[job-failed]");
    }

    @Test
    void namesAreSortedAndSearchedAsPeopleWould() {
        Stream.of("Zebra", "job 10", "Ärger", "job 2", "apple", "Größe", "заказы")
                .forEach(name -> timeline.report(running("id-" + name.hashCode(), name, 0)));

        assertThat(names(ALL))
                .containsExactly("apple[]", "Ärger[]", "Größe[]", "job 2[]", "job 10[]", "Zebra[]", "заказы[]");
        assertThat(names(search(" a\u0308RGER\u00a0", null))).containsExactly("Ärger[]");
        assertThat(names(search("GRÖSSE", null))).containsExactly("Größe[]");
        assertThat(names(search("ЗАКАЗ", null))).containsExactly("заказы[]");
    }

    @Test
    void theTilesCountWhatTheFiltersFind() {
        timeline.at(5)
                .report(running("1", "pay-a", 0))
                .report(running("2", "pay-b", 0).failed("Boom"))
                .report(running("3", "other", 0));
        timeline.on(new Cluster("east-2", "east", "flink", "http://jm2")).report(running("4", "east", 0));

        assertThat(counts(ALL)).containsExactly(1, 0, 3, 0);
        assertThat(counts(search("pay", "ENDED"))).containsExactly(1, 0, 1, 0);
        assertThat(names(new FleetQueries.Search(null, null, FleetQueries.LIVE, null, "east", LabelFilter.NONE)))
                .containsExactly("other[]", "pay-a[]");
    }

    @Test
    void ofTwoLiveRunsOfAJobBothHaveARowAndSoHasTheOneThatFails() {
        timeline.at(5).report(running("1", "orders", 0)).report(running("2", "orders", 3));
        assertThat(names(ALL)).containsExactly("orders[]", "orders[]");

        timeline.at(9).report(running("1", "orders", 0).failed("Boom"));
        assertThat(names(ALL)).containsExactly("orders[job-failed]", "orders[]");
    }

    @Test
    void shownRowsKeepTheirOrderAndOnlyNewTroubleGoesAboveThem() {
        List<UUID> ids = Stream.generate(UUID::randomUUID).limit(4).toList();
        Page<UUID> fresh = new Page<>(List.of(ids.get(0), ids.get(3), ids.get(2), ids.get(1)), null);

        assertThat(StableList.of(ids.subList(1, 3), fresh, all -> all, id -> id, ids.get(0)::equals))
                .isEqualTo(new StableList<>(ids, null, true));
        assertThat(StableList.of(ids, new Page<>(ids, null), all -> all, id -> id, id -> true)
                        .outOfOrder())
                .isFalse();
    }

    @Test
    void aFullPageTakesInTroubleFromBeyondItsEndAndLosesOnlyWhatTheNextPageHas() {
        List<UUID> shown =
                Stream.generate(UUID::randomUUID).limit(StableList.ROWS).toList();
        UUID failed = UUID.randomUUID();
        List<UUID> sorted = Stream.concat(Stream.of(failed), shown.stream())
                .limit(StableList.ROWS)
                .toList();

        assertThat(StableList.of(shown, new Page<>(sorted, "next"), all -> all, id -> id, failed::equals))
                .isEqualTo(new StableList<>(sorted, "next", false));
    }

    @Test
    void aBacklogIsBlindnessThoughHeartbeatsArrive() {
        List<ReceivedHeartbeat> heard = List.of(new ReceivedHeartbeat(
                new Heartbeat(Heartbeat.POLLER, List.of(), Timeline.START, null), Timeline.time(60)));

        assertThat(Freshness.of(heard, List.of(), Timeline.time(20)).trouble()).isEmpty();
        assertThat(Freshness.of(heard, List.of(), Timeline.time(60)).trouble())
                .singleElement()
                .asString()
                .contains("1m 0s old");
        assertThat(Freshness.of(List.of(), List.of(), Timeline.START).trouble()).hasSize(1);
    }
}
