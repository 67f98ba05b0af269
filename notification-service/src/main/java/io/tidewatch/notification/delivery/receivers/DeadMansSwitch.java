package io.tidewatch.notification.delivery.receivers;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.tidewatch.database.Database;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Threads;
import io.tidewatch.settings.AlertSettings;
import io.tidewatch.settings.HttpUrl;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.jdbi.v3.core.JdbiException;

/** Calls an outside URL regularly while alerts can be sent. A service that is down cannot report that itself. */
@Singleton
final class DeadMansSwitch {
    private static final String PINGING = "send the outside heartbeat";
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final Supplier<AlertSettings.DeadMansSwitch> settings;
    private final Supplier<HttpCaller> caller;
    private final Database database;
    private final Outages outages;
    private final CountDownLatch stopping = new CountDownLatch(1);

    DeadMansSwitch(CurrentSettings current, Database database, Outages outages) {
        this.settings = current.part(all -> all.alerts().heartbeat());
        this.caller = current.part(all -> new HttpCaller(all.alerts().proxy()));
        this.database = database;
        this.outages = outages;
    }

    void start(@Observes StartupEvent event) {
        Threads.start("outside heartbeat", () -> {
            do {
                Optional<HttpUrl> url = settings.get().url();
                if (url.isPresent()) {
                    ping(url.get());
                }
            } while (!stopping.await(settings.get().interval().toMillis(), TimeUnit.MILLISECONDS));
        });
    }

    void stop(@Observes ShutdownEvent event) {
        stopping.countDown();
    }

    private void ping(HttpUrl url) {
        HttpGet request = new HttpGet(url.uri());
        url.basicAuthorization().ifPresent(value -> request.setHeader("Authorization", value));
        try {
            // Without the database nothing can be sent. Without Kafka, monitor-blind still is.
            database.read(
                    handle -> handle.select("SELECT 1").mapTo(Integer.class).one());
            int status = caller.get().call(request, TIMEOUT, false).status();
            if (status / 100 == 2) {
                outages.ended(PINGING);
            } else {
                outages.began(PINGING, new IOException("HTTP " + status));
            }
        } catch (IOException | JdbiException | Database.NotReadyException e) {
            outages.began(PINGING, e);
        }
    }
}
