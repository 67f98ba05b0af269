package io.tidewatch.service;

import io.tidewatch.events.SettingsStatus;
import io.tidewatch.settings.Configuration;
import io.tidewatch.settings.ConfiguredRules;
import io.tidewatch.settings.Settings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The settings in force: an immutable snapshot that can be replaced. A class keeps only the {@link #part} it needs. */
public final class CurrentSettings {
    private final List<Consumer<Configuration>> followers = new ArrayList<>();
    private volatile Configuration snapshot;
    private volatile SettingsStatus status = new SettingsStatus(Instant.EPOCH, null);

    public CurrentSettings(Configuration first) {
        this.snapshot = first;
    }

    public synchronized void replace(Configuration next) {
        snapshot = next;
        followers.forEach(follower -> follower.accept(next));
    }

    /** For what holds threads or connections. It is called now, and with each later snapshot, one at a time. */
    public synchronized void follow(Consumer<Configuration> follower) {
        followers.add(follower);
        follower.accept(snapshot);
    }

    public SettingsStatus status() {
        return status;
    }

    void setStatus(SettingsStatus next) {
        status = next;
    }

    /** Each {@code get} answers for the snapshot in force. {@code select} runs once for each snapshot. */
    public <T> Supplier<T> part(Function<Settings, T> select) {
        return partWithRules((settings, rules) -> select.apply(settings));
    }

    public <T> Supplier<T> partWithRules(BiFunction<Settings, ConfiguredRules, T> select) {
        return new Part<>(all -> select.apply(all.settings(), all.rules()));
    }

    private record Selected<T>(Configuration from, T value) {}

    private final class Part<T> implements Supplier<T> {
        private final Function<Configuration, T> select;
        private @Nullable Selected<T> last;

        Part(Function<Configuration, T> select) {
            this.select = select;
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // Each snapshot of the settings is one object.
        public synchronized T get() {
            Configuration current = snapshot;
            if (last == null || last.from() != current) {
                last = new Selected<>(current, select.apply(current));
            }
            return last.value();
        }
    }
}
