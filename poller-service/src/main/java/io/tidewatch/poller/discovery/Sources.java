package io.tidewatch.poller.discovery;

import static java.util.stream.Collectors.toMap;

import io.tidewatch.hadoop.HadoopProfiles;
import io.tidewatch.poller.kubernetes.KubernetesSource;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.source.Source;
import io.tidewatch.poller.yarn.YarnSource;
import io.tidewatch.settings.Configuration;
import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SourceSettings;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Makes the sources in the settings. One whose settings have not changed stays the same object. */
@Singleton
public final class Sources {
    /** These keys of a source can change while its clusters are polled. */
    private static final Pattern NOT_FOR_POLLING = Pattern.compile("(labels|job-name|plugin)\\..*");

    private record Made(Map<String, String> keys, Duration defaultInterval, Source source) {}

    private final Vertx vertx;
    private final EventLoop loop;
    private final Map<String, Made> made = new HashMap<>();
    private final HadoopProfiles profiles;

    Sources(Settings atStart, Vertx vertx, EventLoop loop) {
        this.profiles = new HadoopProfiles(atStart.hadoop(), System.getenv());
        this.vertx = vertx;
        this.loop = loop;
    }

    /** By name. It may block. The caller closes the earlier sources that are no longer among them. */
    public synchronized Map<String, Source> of(Configuration configuration) {
        Settings settings = configuration.settings();
        made.keySet().retainAll(settings.sources().keySet());
        settings.sources().forEach((name, source) -> {
            Map<String, String> keys = configuration.keysUnder("sources." + name);
            keys.keySet().removeIf(NOT_FOR_POLLING.asMatchPredicate());
            Made before = made.get(name);
            if (before == null
                    || !before.keys().equals(keys)
                    || !before.defaultInterval().equals(settings.pollInterval())) {
                made.put(name, new Made(keys, settings.pollInterval(), create(name, source, settings)));
            }
        });
        return made.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, each -> each.getValue().source()));
    }

    private Source create(String name, SourceSettings source, Settings settings) {
        return switch (source.type()) {
            case FLINK, SPARK -> new FixedSource(name, source, settings.pollInterval(), vertx, loop);
            case KUBERNETES -> new KubernetesSource(name, source, settings.pollInterval(), vertx, loop);
            case YARN ->
                new YarnSource(name, source, settings.pollInterval(), profiles.theOne(source.hadoop()), vertx, loop);
        };
    }
}
