package io.tidewatch.notification.web.dashboard;

import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import io.tidewatch.notification.web.query.SettingsQueries;
import io.tidewatch.notification.web.query.UnroutedQueries;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** What the settings come to. No page shows the file, which holds secrets. */
@Path("/")
@Produces(MediaType.TEXT_HTML)
public final class SettingsPages {
    private final Layouts layouts;
    private final SettingsQueries settings;
    private final UnroutedQueries unrouted;

    SettingsPages(Layouts layouts, SettingsQueries settings, UnroutedQueries unrouted) {
        this.layouts = layouts;
        this.settings = settings;
        this.unrouted = unrouted;
    }

    @GET
    @Path("settings")
    @Operation(hidden = true)
    public String settings(RoutingContext request) {
        return Templates.settings(layouts.of(request), settings.settings()).render();
    }

    @GET
    @Path("unrouted")
    @Operation(hidden = true)
    public Response unrouted(@BeanParam Paging paging, RoutingContext request) {
        Layout layout = layouts.of(request);
        Page<UnroutedQueries.UnroutedJob> list = layout.labels().isWrong()
                ? new Page<>(List.of(), null)
                : unrouted.jobs(layout.labels(), paging.atMost(StableList.ROWS));
        return layout.respond(Templates.unrouted(layout, list), false);
    }
}
