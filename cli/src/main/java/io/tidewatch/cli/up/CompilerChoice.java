package io.tidewatch.cli.up;

import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SourceSettings;
import io.tidewatch.stack.ServiceProcess.JitCompiler;

/**
 * Only a fleet gets the JVM's optimizing compiler. For a few clusters it costs more CPU and memory than it saves. A fleet
 * that is added by a reload still works: its poller needs about twice the CPU until the next start.
 */
final class CompilerChoice {
    private static final int FEW_CLUSTERS = 20;

    private CompilerChoice() {}

    static JitCompiler of(Settings settings) {
        boolean few = settings.sources().size() <= FEW_CLUSTERS
                && settings.sources().values().stream().allMatch(CompilerChoice::isOneCluster);
        return few ? JitCompiler.QUICK : JitCompiler.OPTIMIZING;
    }

    private static boolean isOneCluster(SourceSettings source) {
        return switch (source.type()) {
            case FLINK, SPARK -> true;
            case YARN, KUBERNETES -> false;
        };
    }
}
