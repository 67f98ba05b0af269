package io.tidewatch.poller.shards;

import io.tidewatch.events.ClusterDiscovered;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Text;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.source.Source;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps the work list in step with one source, while this poller owns the shard of the source's name. Runs on the loop. */
final class SourceLister {
    private static final Logger LOG = Logger.getLogger(SourceLister.class);

    private final String name;
    private final Source source;
    private final Map<String, ClusterDiscovered> workList;
    private final Map<String, ClusterDiscovered> ownEntries;
    private final KafkaSender sender;
    private final EventLoop loop;
    private Heartbeat.@Nullable BlindSpot blindSpot;
    private boolean tried;
    private boolean stopped;

    SourceLister(
            String name,
            Source source,
            Map<String, ClusterDiscovered> workList,
            Map<String, ClusterDiscovered> ownEntries,
            KafkaSender sender,
            EventLoop loop) {
        this.ownEntries = ownEntries;
        this.name = name;
        this.source = source;
        this.workList = workList;
        this.sender = sender;
        this.loop = loop;
    }

    Optional<Heartbeat.BlindSpot> blindSpot() {
        return Optional.ofNullable(blindSpot);
    }

    boolean hasTried() {
        return tried;
    }

    void stop() {
        stopped = true;
    }

    void listAndReschedule() {
        if (stopped) {
            return;
        }
        source.list(Map.copyOf(ownEntries))
                .andThen(this::updateBlindSpot)
                .compose(entries -> Future.join(entries.stream()
                        .filter(this::isChanged)
                        .map(sender::addToWorkList)
                        .toList()))
                .onSuccess(written -> source.listed())
                // An entry that could not be written still differs from the work list, so the next listing writes it.
                .onComplete(done -> loop.at(loop.now().plus(source.listInterval()), this::listAndReschedule));
    }

    /** An application that two sources find stays with the first. */
    private boolean isChanged(ClusterDiscovered entry) {
        ClusterDiscovered listed = workList.get(entry.key());
        return !stopped && (listed == null || (ownEntries.containsKey(entry.key()) && !entry.saysTheSameAs(listed)));
    }

    private void updateBlindSpot(AsyncResult<?> listing) {
        tried = true;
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
        blindSpot = new Heartbeat.BlindSpot(
                "source " + name, blindSpot == null ? loop.now() : blindSpot.since(), cause, name);
    }
}
