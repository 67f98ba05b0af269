package io.tidewatch.archive.checks;

import io.tidewatch.archive.storage.Storage;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.DirectoryUse;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.settings.Location;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** Runs that write checkpoints to one directory as Flink does, and what polls saw of them. Times are true seconds. */
final class RandomHistory implements Storage {
    private static final Instant START = Instant.parse("2026-03-01T12:00:00Z");
    private static final int MAX_CLOCK_ERROR = 600;
    private static final List<JobState> STATES =
            List.of(JobState.FAILED, JobState.FAILED, JobState.LOST, JobState.CANCELED, JobState.FINISHED);

    enum Layout {
        /** An id that looks random, and that only watched runs use. */
        REUSED_ID("5f1c2a9be07d4c36a8e1b04f7d93c265", true),
        /** Runs from before the first watched one may have used it too. */
        FIXED_ID("0".repeat(32), true),
        /** create-subdir is false, and any neighbour may be unwatched. */
        FLAT("5f1c2a9be07d4c36a8e1b04f7d93c265", false);

        final String jobId;
        final String directory;

        Layout(String jobId, boolean named) {
            this.jobId = jobId;
            this.directory = "hdfs://lake/checkpoints" + (named ? "/" + jobId : "");
        }
    }

    record StoredFile(ModelRun writer, Instant writtenAt, Set<String> operators) {}

    static final class ModelRun {
        /** By id, when each completed. */
        final TreeMap<Long, Integer> completed = new TreeMap<>();

        final List<Long> retained = new ArrayList<>();
        int start;
        int end;
        int interval;
        int clockError;
        int keeps;
        int missedByPolls;
        boolean watched;
        boolean planRead;
        boolean orderKnown;
        String vertex;
        JobState state;
        StoredFile restoredFrom;
        long restoredId;
        long lastId;

        @Override
        public String toString() {
            return "run from %d to %d, watched: %s".formatted(start, end, watched);
        }
    }

    final Map<Long, StoredFile> files = new TreeMap<>();
    private final List<ModelRun> runs = new ArrayList<>();
    private final Random random;
    private final Layout layout;
    private final int storageClockError;
    private final boolean overwrites;

    private RandomHistory(int seed, Layout layout) {
        this.random = new Random(seed * 7_919L);
        this.layout = layout;
        this.storageClockError = clockError();
        this.overwrites = random.nextBoolean();
    }

    static RandomHistory shared(int seed, Layout layout) {
        RandomHistory history = new RandomHistory(seed, layout);
        Random random = history.random;
        int count = 2 + random.nextInt(3);
        for (int i = 0, start = 0; i < count; i++) {
            ModelRun run = history.addRun(start);
            run.state = STATES.get(random.nextInt(STATES.size()));
            run.missedByPolls = random.nextInt(4);
            run.orderKnown = random.nextInt(5) > 0;
            run.watched = layout == Layout.REUSED_ID || random.nextInt(3) > 0 || (layout == Layout.FIXED_ID && i > 0);
            boolean overlaps = random.nextBoolean() && (run.watched || layout == Layout.FLAT);
            start = overlaps ? run.start + random.nextInt(run.end - run.start) : run.end + 1 + random.nextInt(90);
        }
        return history.play(false);
    }

    /** Each run fails, and the next is restored from its last checkpoint. Polls saw at least one of each. */
    static RandomHistory plain(int seed, Layout layout, int count) {
        RandomHistory history = new RandomHistory(seed, layout);
        for (int i = 0, start = 0; i < count; i++) {
            ModelRun run = history.addRun(start);
            run.end += 4 * run.interval;
            run.state = history.random.nextBoolean() ? JobState.FAILED : JobState.LOST;
            run.missedByPolls = history.random.nextInt(3);
            run.watched = true;
            run.orderKnown = true;
            start = run.end + 1;
        }
        return history.play(true);
    }

    private ModelRun addRun(int start) {
        ModelRun run = new ModelRun();
        run.start = start;
        run.interval = List.of(1, 5, 30).get(random.nextInt(3));
        run.end = start + 1 + random.nextInt(12 * run.interval);
        run.clockError = clockError();
        run.keeps = 1 + random.nextInt(3);
        run.planRead = random.nextInt(4) > 0;
        run.vertex = random.nextBoolean() ? "orders" : "clicks";
        runs.add(run);
        return run;
    }

    private int clockError() {
        return random.nextBoolean() ? 0 : random.nextInt(2 * MAX_CLOCK_ERROR + 1) - MAX_CLOCK_ERROR;
    }

    private RandomHistory play(boolean alwaysRestore) {
        int last = runs.stream().mapToInt(run -> run.end).max().orElseThrow();
        for (int second = 0; second <= last; second++) {
            for (ModelRun run : runs) {
                if (second == run.start && (alwaysRestore || random.nextBoolean())) {
                    restore(run);
                } else if (second > run.start && second < run.end && (second - run.start) % run.interval == 0) {
                    checkpoint(run, second);
                } else if (second == run.end && run.state == JobState.FINISHED) {
                    run.retained.forEach(files::remove);
                }
            }
        }
        return this;
    }

    private void restore(ModelRun run) {
        files.entrySet().stream()
                .filter(file -> file.getValue().writer().end < run.start)
                .max(Comparator.comparing(file -> file.getValue().writtenAt()))
                .ifPresent(file -> {
                    run.restoredFrom = file.getValue();
                    run.restoredId = file.getKey();
                    run.lastId = file.getKey();
                    run.vertex = file.getValue().writer().vertex;
                });
    }

    /** Where Flink does not overwrite, reaching a used id fails that checkpoint and deletes the folder. */
    private void checkpoint(ModelRun run, int second) {
        long id = ++run.lastId;
        if (!overwrites && files.remove(id) != null) {
            return;
        }
        files.put(id, new StoredFile(run, START.plusSeconds(second + storageClockError), Set.of(run.vertex)));
        run.completed.put(id, second);
        run.retained.add(id);
        if (run.retained.size() > run.keeps) {
            files.remove(run.retained.remove(0));
        }
    }

    List<ModelRun> watchedRuns() {
        return runs.stream().filter(run -> run.watched).toList();
    }

    CheckRequested.Traces traces(ModelRun run) {
        List<DirectoryUse.OtherRun> others = watchedRuns().stream()
                .filter(other -> !other.equals(run))
                .map(other -> new DirectoryUse.OtherRun(other.vertex, order(other, run), ids(other), reported(other)))
                .toList();
        Instant end = time(run, run.end);
        return new CheckRequested.Traces(
                new UUID(0, 0),
                layout.jobId,
                run.state,
                end,
                time(run, run.start),
                end.plusSeconds(60),
                reported(run),
                "hdfs://lake/checkpoints",
                end,
                new DirectoryUse(layout == Layout.FLAT, true, ids(run), others),
                null);
    }

    /**
     * The limit that the manual names: another run wrote the very path that was reported, no poll saw it do so, and the
     * file's time matches the report.
     */
    boolean cannotBeToldApart(ModelRun run, long id) {
        StoredFile file = files.get(id);
        ModelRun reporter = id == run.restoredId ? run.restoredFrom.writer() : run;
        Snapshot report = reported(reporter).checkpoint();
        Snapshot writersReport = reported(file.writer()).checkpoint();
        return report != null
                && report.checkpointId() == id
                && Duration.between(report.completedAt(), file.writtenAt())
                                .abs()
                                .toSeconds()
                        <= 3
                && (!file.writer().watched
                        || (file.writer().start > run.end
                                && (writersReport == null || writersReport.checkpointId() != id)));
    }

    private static DirectoryUse.Order order(ModelRun other, ModelRun run) {
        if (!other.orderKnown || !run.orderKnown || (other.end >= run.start && run.end >= other.start)) {
            return DirectoryUse.Order.CONCURRENT;
        }
        return other.end < run.start ? DirectoryUse.Order.EARLIER : DirectoryUse.Order.LATER;
    }

    private static DirectoryUse.Ids ids(ModelRun run) {
        return new DirectoryUse.Ids(run.restoredId, run.lastId + 2);
    }

    private Snapshots reported(ModelRun run) {
        Snapshot checkpoint = run.completed.descendingMap().entrySet().stream()
                .skip(run.missedByPolls)
                .findFirst()
                .map(seen -> snapshot(seen.getKey(), time(run, seen.getValue())))
                .orElse(null);
        Snapshot restored = run.restoredFrom == null ? null : snapshot(run.restoredId, time(run, run.start));
        return new Snapshots(checkpoint, null, restored, run.planRead ? List.of(run.vertex) : null, false);
    }

    private Snapshot snapshot(long id, Instant at) {
        return new Snapshot(Snapshot.Kind.CHECKPOINT, id, layout.directory + "/chk-" + id, at, false);
    }

    private static Instant time(ModelRun run, int second) {
        return START.plusSeconds(second + run.clockError);
    }

    @Override
    public Entry stat(Location metadata) throws NoSuchFileException {
        StoredFile file = files.get(Long.parseLong(metadata.parent().name().substring("chk-".length())));
        if (file == null) {
            throw new NoSuchFileException(metadata.toString());
        }
        return new Entry(metadata, false, 1, file.writtenAt());
    }

    @Override
    public List<Entry> list(Location directory) {
        return files.keySet().stream()
                .map(id -> new Entry(directory.resolve("chk-" + id), true, 0, START))
                .toList();
    }

    @Override
    public InputStream open(Location file) {
        throw new UnsupportedOperationException("deciding whose a file is reads none");
    }
}
