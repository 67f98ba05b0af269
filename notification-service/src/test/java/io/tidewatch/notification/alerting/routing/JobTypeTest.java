package io.tidewatch.notification.alerting.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.JobType;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import org.junit.jupiter.api.Test;

class JobTypeTest {
    private static Job failed(String name, JobType type) {
        return Job.running(name, name, 0).showing(Vitals.UNKNOWN.withType(type)).failed("Boom");
    }

    @Test
    void anOverrideAndARouteMatchByTypeAndAnUnknownTypeCountsAsStreaming() {
        Timeline timeline = new Timeline(
                Timeline.receiver("analysts"),
                "alerts.overrides.queries.match.type=batch",
                "alerts.overrides.queries.rules.job-failed.severity=warning",
                "alerts.routes.pager.match.type=streaming",
                "alerts.routes.pager.receivers=ops",
                "alerts.routes.chat.match.type=batch",
                "alerts.routes.chat.receivers=analysts");
        timeline.at(5)
                .report(failed("query", JobType.BATCH))
                .report(failed("orders", JobType.STREAMING))
                .report(failed("unknown", null));

        assertThat(
                        timeline.column(
                                "SELECT labels -> 'jobs' ->> 0 || ' ' || severity || ' ' || receiver FROM alert JOIN delivery ON delivery.alert = alert.id WHERE receiver IN ('ops', 'analysts')"))
                .containsExactlyInAnyOrder("query WARNING analysts", "orders CRITICAL ops", "unknown CRITICAL ops");
    }
}
