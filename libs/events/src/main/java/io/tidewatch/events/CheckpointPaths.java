package io.tidewatch.events;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a checkpoint's path tells of who else may write beside it. */
public final class CheckpointPaths {
    /** Flink's application mode pads its ids with zeros, and people repeat a few digits. */
    private static final Pattern NOT_RANDOM = Pattern.compile("(.{1,4})\\1{7}");

    private static final Pattern LAST_NAME = Pattern.compile("/++[^/]++(/+_metadata)?/*$");
    private static final Pattern CHECKPOINT = Pattern.compile("/chk-([1-9]\\d{0,17}|0)(/+_metadata)?/*$");
    private static final Pattern URI =
            Pattern.compile("(?:[A-Za-z][A-Za-z0-9+.-]*:)?(?://([^/]*?)(?::\\d+)?(?=/|$))?(.*)", Pattern.DOTALL);

    private CheckpointPaths() {}

    /** False with {@code create-subdir: false}, where all jobs write straight into the root. */
    public static boolean hasJobId(String path, String jobId) {
        return (path + "/").contains("/" + jobId + "/");
    }

    /** Whether the id was plainly not drawn at random, so that other runs may have it too. */
    public static boolean isFixedId(String jobId) {
        return NOT_RANDOM.matcher(jobId).find();
    }

    /** A job's checkpoint directory. {@code flat} is whether its cluster writes straight into {@code root}. */
    public static Optional<String> directoryOf(String jobId, Snapshots reported, @Nullable String root, boolean flat) {
        if (reported.checkpoint() != null) {
            return Optional.ofNullable(reported.checkpoint().path()).map(CheckpointPaths::parentOf);
        }
        return Optional.ofNullable(reported.restored())
                .map(Snapshot::path)
                .filter(path -> path.contains("/" + jobId + "/chk-"))
                .map(CheckpointPaths::parentOf)
                .or(() -> Optional.ofNullable(root).map(known -> flat ? known : known + "/" + jobId));
    }

    /** Flink also takes the path of the {@code _metadata} itself. */
    private static String parentOf(String checkpoint) {
        return LAST_NAME.matcher(checkpoint).replaceFirst("/");
    }

    /** The N of a path that is a {@code chk-N} in that directory. */
    public static Optional<Long> idIn(String directory, String path) {
        Matcher checkpoint = CHECKPOINT.matcher(path);
        return checkpoint.find() && isSameDirectory(directory, path.substring(0, checkpoint.start()))
                ? Optional.of(Long.parseLong(checkpoint.group(1)))
                : Optional.empty();
    }

    /** One place has several spellings: {@code s3:} and {@code s3a:}, or with the default file system left out. */
    public static boolean isSameDirectory(String one, String other) {
        // The usual case, for which the patterns are too slow.
        if (one.equals(other + "/")) {
            return true;
        }
        String host = part(one, 1);
        String otherHost = part(other, 1);
        return withoutFileSystem(one).equals(withoutFileSystem(other))
                && (host.isEmpty() || otherHost.isEmpty() || host.equalsIgnoreCase(otherHost));
    }

    public static String withoutFileSystem(String directory) {
        return (part(directory, 2) + "/").replaceAll("/+", "/").replaceFirst("/$", "");
    }

    private static String part(String path, int group) {
        Matcher parts = URI.matcher(path);
        return parts.matches() && parts.group(group) != null ? parts.group(group) : "";
    }

    public static boolean mayBeShared(String path, String jobId) {
        return !hasJobId(path, jobId) || isFixedId(jobId);
    }
}
