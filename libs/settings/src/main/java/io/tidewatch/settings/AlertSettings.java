package io.tidewatch.settings;

import io.smallrye.config.WithDefault;
import io.tidewatch.events.Severity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** When alerts fire, and who gets them. */
public interface AlertSettings {
    RuleSettings rules();

    /** The first by name that matches a job takes the place of {@link #rules}. */
    Map<String, RuleOverride> overrides();

    Map<String, Route> routes();

    Map<String, ReceiverSettings> receivers();

    @WithDefault("4h")
    Duration repeatInterval();

    Storm storm();

    DeadMansSwitch heartbeat();

    /** For requests to receivers. */
    Optional<HttpUrl> proxy();

    /** All that is given has to fit. */
    interface JobMatch extends Owners {
        Optional<List<String>> sources();

        Optional<NamePattern> job();
    }

    interface AlertMatch extends JobMatch {
        Optional<List<RuleType>> rules();

        Optional<List<Severity>> severities();
    }

    interface RuleOverride {
        JobMatch match();

        RuleSettings rules();
    }

    interface Route {
        AlertMatch match();

        List<String> receivers();

        /** It counts only for an alert that no other route matches. */
        @WithDefault("false")
        boolean fallback();
    }

    interface DeadMansSwitch {
        Optional<HttpUrl> url();

        @WithDefault("1m")
        Duration interval();
    }

    interface Storm {
        @WithDefault("10")
        int after();

        @WithDefault("2m")
        Duration within();
    }
}
