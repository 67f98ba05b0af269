package io.tidewatch.notification.fleet.runs;

import io.tidewatch.events.CheckpointPaths;
import java.util.Optional;
import java.util.regex.Pattern;

/** Compares the paths that runs were restored from. */
public final class Origins {
    private static final Pattern CHECKPOINT = Pattern.compile("/chk-(\\d{1,18})$");

    private Origins() {}

    /** People give a snapshot's directory or its _metadata file, with or without the name of the file system. */
    public static boolean isSame(String one, String other) {
        return CheckpointPaths.isSameDirectory(directory(one), directory(other));
    }

    /** Whether it is the run's own checkpoint, which it went back to after a restart. */
    public static boolean isOwn(String origin, Run run) {
        return origin.contains("/" + run.report().jobId() + "/");
    }

    public static Optional<Long> checkpointIdIn(String path) {
        return CHECKPOINT.matcher(directory(path)).results().findFirst().map(id -> Long.valueOf(id.group(1)));
    }

    static String directory(String path) {
        return path.replaceFirst("/+(_metadata)?$", "");
    }
}
