package io.tidewatch.system.rig;

import com.sun.net.httpserver.HttpHandler;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Server;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Starts two replicas of each service, and deals out every kind of fault in a shuffled order, over and over. */
public final class Chaos {
    /** Longer than a consumer's session. */
    private static final Duration LONG = Duration.ofSeconds(8);

    /** Longer than a frozen replica may keep its locks, or a delivery. */
    private static final Duration VERY_LONG = Duration.ofSeconds(20);

    public record Fault(String name, Runnable begin, Duration lasts, Runnable end) {}

    private final List<Fault> kinds = new ArrayList<>();
    private final Deque<Fault> deck = new ArrayDeque<>();
    private final Random random;

    public Chaos(Rig rig, ScriptedFleet fleet, KerberizedHdfs lake, Random random) {
        this.random = random;
        for (String service : List.of("notification", "archive", "token", "poller")) {
            for (int replica = 1; replica <= 2; replica++) {
                JavaProcess process = rig.service(
                        service + "-service",
                        SandboxPorts.free(),
                        Map.of("TIDEWATCH_HISTORY_PORT", "" + SandboxPorts.free()));
                Stores.start(process);
                kinds.add(new Fault(
                        "kill -9 " + service + replica, process::kill, Duration.ZERO, () -> Stores.start(process)));
                kinds.add(pause(service + replica, process, service.equals("notification") ? VERY_LONG : LONG));
            }
        }
        JavaProcess kafka = (JavaProcess) rig.stores.kafka();
        Server postgres = rig.stores.postgres();
        List<ScriptedFleet.Member> some = fleet.clusters.subList(0, fleet.clusters.size() / 3);
        kinds.addAll(List.of(
                new Fault("kill -9 Kafka", kafka::kill, Duration.ZERO, () -> Stores.start(kafka)),
                pause("Kafka", kafka, LONG),
                new Fault("PostgreSQL down", postgres::close, LONG, () -> Stores.start(postgres)),
                pause("PostgreSQL", postgres, LONG),
                new Fault("HDFS down", lake.hdfs::close, Duration.ZERO, () -> Stores.start(lake.hdfs)),
                receiver("hangs", rig.hook, Http.HANG),
                receiver("refuses", rig.hook, Hook.status(503)),
                clusters(some, ScriptedFleet.Mood.TRICKLING),
                clusters(some, ScriptedFleet.Mood.HANGING)));
    }

    public Fault next() {
        if (deck.isEmpty()) {
            Collections.shuffle(kinds, random);
            deck.addAll(kinds);
        }
        return deck.remove();
    }

    private static Fault receiver(String what, Hook hook, HttpHandler answer) {
        return new Fault(
                "the receiver " + what,
                () -> hook.answerWith(answer),
                Duration.ofSeconds(4),
                () -> hook.answerWith(Hook.status(204)));
    }

    private static Fault clusters(List<ScriptedFleet.Member> clusters, ScriptedFleet.Mood mood) {
        return new Fault(
                "clusters " + mood,
                () -> clusters.forEach(cluster -> cluster.mood = mood),
                Duration.ofSeconds(4),
                () -> clusters.forEach(cluster -> cluster.mood = ScriptedFleet.Mood.WELL));
    }

    /** To its clients, a server that is stopped is cut off: their connections stay, and nothing comes back. */
    private static Fault pause(String name, Server server, Duration lasts) {
        return new Fault(
                "pause " + name, () -> Program.signal("STOP", server), lasts, () -> Program.signal("CONT", server));
    }
}
