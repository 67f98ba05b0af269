package io.tidewatch.notification.web.api;

import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.stream.EventFilter;
import io.tidewatch.notification.web.stream.EventStream;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/events")
public final class EventsResource {
    private final EventStream stream;

    EventsResource(EventStream stream) {
        this.stream = stream;
    }

    @GET
    @Operation(
            summary =
                    "The events as Server-Sent Events, from now or from after Last-Event-ID. job is a name or the engine's job id")
    @APIResponse(
            responseCode = "200",
            description = "Each event's data is a CloudEvent",
            content = @Content(mediaType = "text/event-stream"))
    public CompletionStage<Void> events(
            @QueryParam("type") List<String> types,
            @QueryParam("source") @Nullable String source,
            @QueryParam("cluster") @Nullable String cluster,
            @QueryParam("job") @Nullable String job,
            @QueryParam("label") List<String> labels,
            @HeaderParam("Last-Event-ID") @Nullable String lastId,
            RoutingContext request) {
        EventFilter filter = new EventFilter(
                EventFilter.types(types),
                Params.name(source),
                Params.name(cluster),
                Params.name(job),
                LabelFilter.checked(labels));
        return stream.subscribe(request, filter, Optional.ofNullable(lastId).filter(id -> !id.isEmpty()));
    }
}
