package io.tidewatch.poller.shards;

import io.tidewatch.events.ClusterDiscovered;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Text;
import io.tidewatch.poller.loop.Loop;
import io.tidewatch.poller.source.Source;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps the work list in step with one source, while this poller owns the shard of the source's name. Runs on the loop. */
final class Listing {
    private static final Logger LOG = Logger.getLogger(Listing.class);

    private final String name;
    private final Source source;
    private final Map<String, ClusterDiscovered> workList;
    private final Map<String, ClusterDiscovered> ours;
    private final KafkaWire wire;
    private final Loop loop;
    private Heartbeat.@Nullable BlindSpot blindSpot;
    private boolean stopped;

    Listing(
            String name,
            Source source,
            Map<String, ClusterDiscovered> workList,
            Map<String, ClusterDiscovered> ours,
            KafkaWire wire,
            Loop loop) {
        this.ours = ours;
        this.name = name;
        this.source = source;
        this.workList = workList;
        this.wire = wire;
        this.loop = loop;
    }

    Optional<Heartbeat.BlindSpot> blindSpot() {
        return Optional.ofNullable(blindSpot);
    }

    void stop() {
        stopped = true;
    }

    void round() {
        if (stopped) {
            return;
        }
        source.list(Map.copyOf(ours))
                .andThen(this::note)
                .compose(entries -> Future.join(entries.stream()
                        .filter(this::isNews)
                        .map(wire::addToWorkList)
                        .toList()))
                .onSuccess(written -> source.listed())
                // What failed is still news in the next round.
                .onComplete(done -> loop.at(loop.now().plus(source.listInterval()), this::round));
    }

    /** An application that two sources find stays with the first. */
    private boolean isNews(ClusterDiscovered entry) {
        ClusterDiscovered listed = workList.get(entry.key());
        return !stopped && (listed == null || (ours.containsKey(entry.key()) && !entry.saysTheSameAs(listed)));
    }

    private void note(AsyncResult<?> listing) {
        if (listing.succeeded()) {
            if (blindSpot != null) {
                LOG.infof("Can list source %s again", name);
            }
            blindSpot = null;
            return;
        }
        String cause = Text.reason(listing.cause());
        loop.metrics()
                .counter("tidewatch.poller.failed.listings", "source", name)
                .increment();
        if (blindSpot == null) {
            LOG.warnf("Cannot list source %s: %s", name, cause);
        }
        blindSpot =
                new Heartbeat.BlindSpot("source " + name, blindSpot == null ? loop.now() : blindSpot.since(), cause);
    }
}
