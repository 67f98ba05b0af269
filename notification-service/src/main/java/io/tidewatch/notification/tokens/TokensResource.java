package io.tidewatch.notification.tokens;

import io.tidewatch.database.Database;
import io.tidewatch.events.TokenReport;
import io.tidewatch.events.TokenTimes;
import io.tidewatch.notification.api.Page;
import io.tidewatch.notification.api.Paging;
import io.tidewatch.settings.GrantSettings;
import io.tidewatch.settings.Settings;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/tokens")
public final class TokensResource {
    /**
     * A grant in the API.
     *
     * @param state pending, fresh or failing
     * @param expiresAt when the first of its tokens stops working, if nothing more is done
     * @param submission the settings with which a job uses the grant, by engine and purpose
     */
    public record GrantJson(
            String grant,
            String user,
            String file,
            String state,
            @Nullable Instant expiresAt,
            @Nullable Long secondsLeft,
            List<TokenTimes> tokens,
            int failures,
            @Nullable String cause,
            @Nullable Instant reportedAt,
            Map<String, Map<String, String>> submission) {}

    private final Map<String, GrantSettings> grants;
    private final Database database;
    private final Clock clock;

    TokensResource(Settings settings, Database database, Clock clock) {
        this.grants = new TreeMap<>(settings.grants());
        this.database = database;
        this.clock = clock;
    }

    @GET
    @Operation(summary = "Each grant, with the times of its tokens and the settings with which a job uses it")
    public Page<GrantJson> tokens(@BeanParam Paging paging) {
        Map<String, TokenReport> reports = database.read(handle -> new GrantStore(handle).all());
        return paging.of(
                grants.entrySet().stream()
                        .map(grant -> json(
                                grant.getKey(), grant.getValue(), Optional.ofNullable(reports.get(grant.getKey())))),
                GrantJson::grant);
    }

    private GrantJson json(String name, GrantSettings grant, Optional<TokenReport> report) {
        Optional<Instant> expiry = report.flatMap(TokenReport::diesAt);
        String file = grant.file().toString();
        return new GrantJson(
                name,
                grant.user(),
                file,
                report.map(last -> last.failures() == 0 ? "fresh" : "failing").orElse("pending"),
                expiry.orElse(null),
                expiry.map(time -> Math.max(
                                0, Duration.between(clock.instant(), time).toSeconds()))
                        .orElse(null),
                report.map(TokenReport::tokens).orElse(List.of()),
                report.map(TokenReport::failures).orElse(0),
                report.map(TokenReport::cause).orElse(null),
                report.map(TokenReport::observedAt).orElse(null),
                new TreeMap<>(Map.of(
                        "flink",
                        Map.of("security.delegation.token.provider.tidewatch.file", file),
                        "spark",
                        new TreeMap<>(Map.of(
                                "spark.plugins",
                                "io.tidewatch.plugin.spark.GrantPlugin",
                                "spark.tidewatch.file",
                                file)),
                        "flinkOnNewNodes",
                        new TreeMap<>(Map.of(
                                "yarn.ship-files",
                                file,
                                "security.kerberos.token.provider.hadoopfs.renewer",
                                grant.yarnUser())))));
    }
}
