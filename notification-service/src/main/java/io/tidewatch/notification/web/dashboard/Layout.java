package io.tidewatch.notification.web.dashboard;

import io.quarkus.qute.TemplateInstance;
import io.soabase.recordbuilder.core.RecordBuilder;
import io.tidewatch.access.Caller;
import io.tidewatch.events.Durations;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Permissions;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriBuilder;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every page has around its own part.
 *
 * @param root the path to the root, for the page's links
 * @param self the page's own address, from there
 * @param firing how many alerts are open, advice aside
 * @param newest the last of those to fire
 * @param unreachable how many clusters with live jobs do not answer
 * @param labels the team that the page is for. Its counts are of that team, and each link keeps it.
 * @param loadedAt when the page was opened, which a refresh does not change
 */
@RecordBuilder
public record Layout(
        String root,
        String self,
        Caller caller,
        Freshness freshness,
        int firing,
        @Nullable AlertRecord newest,
        int unreachable,
        List<String> receivers,
        boolean mayLogOut,
        WrongForm form,
        LabelFilter labels,
        ZoneId zone,
        Instant loadedAt,
        Instant now)
        implements LayoutBuilder.With {
    /** After this long, a storage check that a page asked for counts as not answered. */
    private static final Duration CHECK_TIME = Duration.ofSeconds(10);

    /** For a page about something that was last seen at that time. */
    Layout asOf(Instant lastSeen) {
        return withFreshness(freshness.until(lastSeen));
    }

    /** False for an open page's refreshes. Storage is checked only at the first load, and a refresh shows the answer. */
    boolean isFirstLoad() {
        return loadedAt.equals(now);
    }

    /** Whether the page has asked for the first check of this restore point, and the answer may still come. */
    public boolean isChecking(RestorePoint point) {
        return point.awaitsCheck() && now.isBefore(loadedAt.plus(CHECK_TIME));
    }

    /** The same page with a parameter changed. It starts the list anew, unless that is the cursor. */
    public String with(String parameter, @Nullable Object value) {
        UriBuilder changed =
                UriBuilder.fromUri(URI.create(self)).replaceQueryParam("cursor").replaceQueryParam(parameter);
        return (value == null ? changed : changed.queryParam(parameter, value))
                .build()
                .toString();
    }

    public String without(String parameter) {
        return with(parameter, null);
    }

    /** What follows the path of every link. */
    public String scope() {
        return labels.query("?");
    }

    /** The same, for a link that has a query. */
    public String andScope() {
        return labels.query("&");
    }

    /** One field for each label that was given, and at least one. */
    public List<String> labelFields() {
        return labels.typed().isEmpty() ? List.of("") : labels.typed();
    }

    public boolean mayEnd(Silence silence) {
        return Permissions.mayEnd(caller, silence) && silence.endsAt().isAfter(now);
    }

    /** A page with a wrong field is shown again, and says so. */
    Response respond(TemplateInstance page, boolean wrong) {
        return Response.status(wrong || labels.isWrong() ? Response.Status.BAD_REQUEST : Response.Status.OK)
                .entity(page.render())
                .build();
    }

    public boolean isPaged() {
        return self.matches(".*[?&]cursor=[^&].*");
    }

    public String ago(Instant time) {
        return Durations.brief(Duration.between(time, now)) + " ago";
    }
}
