package io.tidewatch.cli.up;

import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SourceSettings;
import java.util.List;

/**
 * Turns the JVM's optimizing compiler off for a few clusters, where it costs more CPU and memory than it saves. A fleet
 * that is added by a reload still works: its poller needs about twice the CPU until the next start.
 */
final class CompilerFlags {
    private static final int FEW_CLUSTERS = 20;

    private CompilerFlags() {}

    static List<String> of(Settings settings) {
        boolean few = settings.sources().size() <= FEW_CLUSTERS
                && settings.sources().values().stream().allMatch(CompilerFlags::isOneCluster);
        return few ? List.of("-XX:TieredStopAtLevel=1") : List.of();
    }

    private static boolean isOneCluster(SourceSettings source) {
        return switch (source.type()) {
            case FLINK, SPARK -> true;
            case YARN, KUBERNETES -> false;
        };
    }
}
