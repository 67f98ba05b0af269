package io.tidewatch.notification.web.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.access.Caller;
import io.tidewatch.events.Alert;
import io.tidewatch.events.AlertBuilder;
import io.tidewatch.events.Diagnosis.Category;
import io.tidewatch.events.JobType;
import io.tidewatch.events.Severity;
import io.tidewatch.messages.Message;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.alerting.messages.PublicUrls;
import io.tidewatch.notification.alerting.rules.ClusterRule;
import io.tidewatch.notification.alerting.rules.GrantRule;
import io.tidewatch.notification.alerting.rules.JobMissing;
import io.tidewatch.notification.alerting.rules.JobRule;
import io.tidewatch.notification.alerting.rules.Rule;
import io.tidewatch.notification.alerting.rules.Rules;
import io.tidewatch.notification.alerting.rules.RunRule;
import io.tidewatch.notification.delivery.receivers.Outcome;
import io.tidewatch.notification.delivery.receivers.Receivers;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.Permissions;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.notification.web.query.AlertQueries;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import io.tidewatch.settings.JobAttributes;
import io.tidewatch.settings.RuleDefinition;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The receivers, and which of them an alert would reach. */
@Path("/api/v1")
public final class ReceiversResource {
    record ReceiverJson(String name, String type) {}

    @Schema(name = "Trial")
    record TestResult(boolean delivered, String answer) {}

    /**
     * @param enabled false if the rule is turned off for it
     * @param category of the diagnosis by which it is routed, or null if it is not about a failure
     * @param muted why it would not be sent now
     */
    record Routing(
            String rule,
            Severity severity,
            @Nullable Category category,
            boolean enabled,
            @Nullable String muted,
            List<Reached> receivers) {}

    /** {@code routes} is empty where it goes to every receiver. {@code afterMs} is 0 unless it is an escalation. */
    record Reached(String name, List<String> routes, long afterMs) {}

    private final Supplier<Receivers> configured;
    private final Supplier<AlertPolicy> policy;
    private final Supplier<PublicUrls> urls;
    private final AlertQueries alerts;
    private final Clock clock;

    ReceiversResource(
            Supplier<Receivers> configured,
            Supplier<AlertPolicy> policy,
            Supplier<PublicUrls> urls,
            AlertQueries alerts,
            Clock clock) {
        this.configured = configured;
        this.policy = policy;
        this.urls = urls;
        this.alerts = alerts;
        this.clock = clock;
    }

    @GET
    @Path("receivers")
    @Operation(summary = "The receivers in the settings, by name")
    public Page<ReceiverJson> receivers(@BeanParam Paging paging) {
        Stream<ReceiverJson> all = configured.get().settings().entrySet().stream()
                .map(entry -> new ReceiverJson(
                        entry.getKey(), entry.getValue().type().name().toLowerCase(Locale.ROOT)));
        return paging.of(all, ReceiverJson::name);
    }

    @POST
    @Path("receivers/{name}/test")
    @Operation(summary = "Sends a test alert to a receiver, once, and gives its answer")
    public TestResult test(@PathParam("name") String name, RoutingContext request) throws InterruptedException {
        Receivers receivers = configured.get();
        if (!receivers.settings().containsKey(name)) {
            throw ProblemException.notFound("There is no receiver of this name. There are: "
                    + String.join(", ", receivers.settings().keySet()));
        }
        Caller caller = Caller.of(request);
        Permissions.require(caller.limits().isEmpty(), caller);
        String by = caller.name();
        String summary = "This is a test of the receiver " + name + (by == null ? "" : ", sent by " + by)
                + ". No job is in trouble";
        Alert alert = AlertBuilder.builder()
                .id(UUID.randomUUID())
                .rule("test")
                .severity(Severity.WARNING)
                .state(Alert.State.FIRING)
                .summary(summary)
                .startedAt(clock.instant())
                .runs(List.of())
                .url(urls.get().dashboard() + "/")
                .links(List.of())
                .build();
        Outcome outcome = requireNonNull(receivers.byName().get(name))
                .send(
                        UUID.randomUUID(),
                        Message.customized(
                                alert,
                                requireNonNull(receivers.settings().get(name)).template(),
                                List.of()));
        return new TestResult(outcome instanceof Outcome.Delivered, outcome.answer());
    }

    @GET
    @Path("route")
    @Tag(name = "Routes Resource")
    @Operation(
            summary =
                    "Which receivers an alert would reach. It sends nothing. Give an alert's id, or a rule and its labels")
    public Routing route(
            @QueryParam("alert") @Nullable String alert,
            @QueryParam("rule") @Nullable String rule,
            @QueryParam("source") @Nullable String source,
            @QueryParam("job") @Nullable String job,
            @QueryParam("user") @Nullable String user,
            @QueryParam("queue") @Nullable String queue,
            @QueryParam("tag") List<String> tags,
            @QueryParam("type") @Nullable String type,
            @QueryParam("category") @Nullable String category,
            @QueryParam("label") List<String> given) {
        UUID id = alerts.idOf("alert", alert);
        if (id != null) {
            AlertRecord stored = alerts.stored(id.toString());
            return routing(stored, alerts.category(stored).orElse(null));
        }
        JobType jobType = JobType.valueOf(requireNonNullElse(Params.choice("type", type, JobType.class), "STREAMING"));
        RuleDefinition definition = Params.rule("rule", rule);
        // An alert about a job always has a source. Without one, it would be routed as if it had no owner.
        Rule named = Rules.named(definition.toString()).orElseThrow();
        boolean ofAJob = named instanceof RunRule
                || named instanceof JobRule
                || named instanceof JobMissing
                || (named instanceof ClusterRule && !(named instanceof GrantRule));
        Labels labels = Labels.of(
                new JobAttributes(
                        requireNonNullElse(Params.name(source), ofAJob ? "(any)" : ""),
                        Params.name(job),
                        jobType,
                        requireNonNullElse(user, ""),
                        requireNonNullElse(queue, ""),
                        tags,
                        "",
                        LabelFilter.checked(given).wanted()),
                null,
                policy.get().labels());

        String chosen = Params.choice("category", category == null ? null : category.replace('-', '_'), Category.class);
        return routing(
                policy.get().example(definition, null, labels), chosen == null ? null : Category.valueOf(chosen));
    }

    private Routing routing(AlertRecord alert, @Nullable Category category) {
        String muted = alerts.mutedBecause(alert).orElse(null);
        List<Reached> receivers = policy.get().routes(alert, category).entrySet().stream()
                .map(entry -> new Reached(
                        entry.getKey(),
                        entry.getValue(),
                        policy.get().delays(entry.getValue()).first().toMillis()))
                .toList();
        return new Routing(
                alert.rule(), alert.severity(), category, policy.get().isEnabled(alert), muted, receivers);
    }
}
