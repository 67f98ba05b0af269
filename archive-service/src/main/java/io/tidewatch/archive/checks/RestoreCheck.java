package io.tidewatch.archive.checks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.tidewatch.archive.storage.Storage;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.SymbolicLink;
import io.tidewatch.settings.Location;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a run's newest snapshot that is whole and its own. Where it cannot tell, it says so, and never falls back to an older one. */
record RestoreCheck(Storage storage, Instant now) {
    private static final Pattern BELOW_A_JOB = Pattern.compile("(/\\p{XDigit}{32})/(shared|taskowned|chk-\\d+)(/.*)?$");
    /** Flink deletes what it does not retain a moment after the end shows. What is left after this has survived. */
    private static final Duration FLINK_CLEANUP_TIME = Duration.ofSeconds(30);
    /** A running job can replace its checkpoint during the check, which then starts again. */
    private static final int MAX_ATTEMPTS = 4;

    /** From this many files in one directory on, one listing is cheaper than asking for each. */
    private static final int MIN_FILES_FOR_LISTING = 8;

    private static final int MAX_USES = 200;

    /** {@code hadSnapshot} is whether the run ever had a snapshot, as far as anything shows. */
    private record Finding(
            RestorePoint.Status status,
            @Nullable WholeSnapshot whole,
            boolean older,
            @Nullable String reason,
            boolean hadSnapshot,
            boolean inDoubt) {
        static Finding without(RestorePoint.Status status, String reason, boolean hadSnapshot) {
            return new Finding(status, null, false, reason, hadSnapshot, false);
        }
    }

    private record WholeSnapshot(
            Snapshot snapshot,
            List<String> uses,
            MetadataReader.Contents contents,
            Ownership.Verdict owner,
            @Nullable SymbolicLink link) {}

    private static final class ForeignSnapshotException extends IOException {
        private static final long serialVersionUID = 1;

        ForeignSnapshotException(String reason) {
            super(reason);
        }
    }

    /** The answer is still without its data. {@code contents} are those of its snapshot. */
    record Result(CheckAnswered answer, MetadataReader.@Nullable Contents contents) {}

    Result check(CheckRequested request) {
        CheckRequested.Traces holder = request.run();
        Finding finding = find(holder);
        if (!finding.hadSnapshot() && request.earlier() != null) {
            holder = request.earlier();
            finding = find(holder);
        }
        WholeSnapshot whole = finding.whole();
        CheckAnswered answer = new CheckAnswered(
                request.id(),
                request.run().runId(),
                request.run().jobId(),
                request.run().state(),
                request.requestedAt(),
                finding.status(),
                whole == null ? null : whole.snapshot(),
                holder.runId(),
                whole != null && (finding.older() || !holder.equals(request.run())),
                finding.reason(),
                whole == null ? List.of() : whole.uses(),
                request.survey() ? footprint(request.run()) : null,
                now,
                request.run().snapshots(),
                whole != null && whole.contents().changelog(),
                finding.inDoubt(),
                whole == null ? null : whole.link(),
                null);
        return new Result(answer, whole == null ? null : whole.contents());
    }

    /** Of the snapshot that a run was restored from. Empty if it cannot be read, as when Flink has claimed and deleted it. */
    Optional<Restored> restored(String path) {
        try {
            Storage.Entry metadata = storage.stat(SnapshotCandidate.metadata(SnapshotCandidate.directory(path)));
            return Optional.of(new Restored(MetadataReader.read(storage, metadata), metadata.modifiedAt()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    record Restored(MetadataReader.Contents contents, Instant writtenAt) {}

    private CheckAnswered.@Nullable Footprint footprint(CheckRequested.Traces run) {
        try {
            return new RunFiles(storage, run).footprint().orElse(null);
        } catch (IOException e) {
            // The answer's own status already says that storage cannot be read.
            return null;
        }
    }

    private Finding find(CheckRequested.Traces traces) {
        RunFiles run = new RunFiles(storage, traces);
        try {
            RunFiles.Listing listing = run.list();
            for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
                Finding finding = newestWhole(traces, listing);
                RunFiles.Listing meanwhile = finding.reason() == null ? listing : run.list();
                if (meanwhile.candidates().equals(listing.candidates())) {
                    return finding;
                }
                listing = meanwhile;
            }
            throw new IOException("its checkpoints are replaced faster than they can be checked");
        } catch (IOException e) {
            return Finding.without(
                    RestorePoint.Status.UNVERIFIED, "Storage could not be checked: " + Storage.reason(e) + ".", true);
        }
    }

    private Finding newestWhole(CheckRequested.Traces run, RunFiles.Listing listing) throws IOException {
        List<Snapshot> reported = run.snapshots().newestFirst();
        List<String> skipped = new ArrayList<>();
        boolean older = !reported.isEmpty()
                && reported.get(0).path() == null
                && !reported.get(0).badPath();
        for (SnapshotCandidate candidate : listing.candidates()) {
            String path = candidate.path();
            if (path == null) {
                return Finding.without(RestorePoint.Status.UNVERIFIED, Snapshot.BAD_PATH, true);
            }
            try {
                WholeSnapshot whole = read(run, listing.ownership(), candidate, path);
                if (whole.owner() instanceof Ownership.InDoubt doubt) {
                    String reason = path + " may be another job's: " + doubt.reason() + "." + passedOver(" ", skipped);
                    return new Finding(RestorePoint.Status.UNVERIFIED, null, false, reason, true, true);
                }
                return found(run, whole, older, skipped);
            } catch (ForeignSnapshotException e) {
                if (candidate.reported() != null) {
                    skipped.add(path + ": " + e.getMessage());
                }
            } catch (DamagedSnapshotException e) {
                skipped.add(path + ": " + e.getMessage());
            }
            older |= candidate.reported() != null;
        }
        if (!skipped.isEmpty()) {
            return Finding.without(
                    RestorePoint.Status.NONE, "No snapshot is whole. " + String.join("; ", skipped) + ".", true);
        }
        return reported.isEmpty()
                ? Finding.without(RestorePoint.Status.NONE, "The job has made no checkpoint or savepoint.", false)
                : Finding.without(
                        RestorePoint.Status.NONE, "The job keeps its checkpoints in the JobManager's memory.", true);
    }

    private static Finding found(CheckRequested.Traces run, WholeSnapshot whole, boolean older, List<String> skipped) {
        String reason = passedOver("", skipped);
        Snapshot rolledBack = run.snapshots().rolledBackSavepoint().orElse(null);
        if (rolledBack != null
                && Objects.equals(rolledBack.path(), whole.snapshot().path())) {
            reason = Snapshots.ROLLED_BACK + passedOver(" ", skipped);
        }
        return new Finding(RestorePoint.Status.VERIFIED, whole, older, reason.isEmpty() ? null : reason, true, false);
    }

    private static String passedOver(String separator, List<String> skipped) {
        return skipped.isEmpty() ? "" : separator + "Passed over: " + String.join("; ", skipped) + ".";
    }

    private WholeSnapshot read(CheckRequested.Traces run, Ownership ownership, SnapshotCandidate candidate, String path)
            throws IOException {
        Location directory = SnapshotCandidate.directory(path);
        try {
            Storage.Entry metadata = storage.stat(SnapshotCandidate.metadata(directory));
            MetadataReader.Contents contents = MetadataReader.read(storage, metadata);
            Snapshot reported = candidate.reported();
            Ownership.Verdict owner = candidate.id() == null
                    ? ownership.ofOutside(requireNonNull(reported), metadata.modifiedAt())
                    : ownership.of(candidate.id(), metadata.modifiedAt(), contents.operators());
            if (owner instanceof Ownership.Foreign foreign) {
                throw new ForeignSnapshotException(foreign.reason());
            }
            Instant end = run.endSeenAt() == null ? run.endedAt() : run.endSeenAt();
            if (candidate.id() != null
                    && contents.deletedAt().contains(run.state())
                    && end != null
                    && now.isBefore(end.plus(FLINK_CLEANUP_TIME))) {
                throw new DamagedSnapshotException("it is not retained, and Flink is deleting it");
            }
            Set<Location> uses = checkStateFiles(contents.files());
            uses.add(metadata.location().parent());
            boolean ownTime =
                    reported != null && !reported.equals(run.snapshots().restored());
            Snapshot snapshot = new Snapshot(
                    reported == null ? Snapshot.Kind.CHECKPOINT : reported.kind(),
                    contents.checkpointId(),
                    path,
                    ownTime ? requireNonNull(reported).completedAt() : metadata.modifiedAt(),
                    false);
            if (snapshot.badPath()) {
                throw new IOException("the path of its newest checkpoint is too long");
            }
            return new WholeSnapshot(
                    snapshot,
                    uses.stream()
                            .map(RestoreCheck::jobDirectory)
                            .distinct()
                            .limit(MAX_USES)
                            .toList(),
                    contents,
                    owner,
                    storage.lastLinkIn(metadata.location()).orElse(null));
        } catch (NoSuchFileException e) {
            // Throws if the parent directory is missing too, since this may then be the wrong file system.
            storage.stat(
                    SnapshotCandidate.isCheckpoint(directory)
                            ? directory.parent().parent()
                            : directory.parent());
            throw new DamagedSnapshotException("its _metadata is gone");
        }
    }

    /** Returns the directories that the files are in. */
    private Set<Location> checkStateFiles(Map<Location, Long> files) throws IOException {
        Set<Location> directories = new HashSet<>();
        for (List<Location> siblings :
                files.keySet().stream().collect(groupingBy(Location::parent)).values()) {
            Map<String, Storage.Entry> listed = new HashMap<>();
            if (siblings.size() >= MIN_FILES_FOR_LISTING
                    && storage.find(siblings.get(0).parent()).isPresent()) {
                storage.list(siblings.get(0).parent())
                        .forEach(entry -> listed.put(entry.location().name(), entry));
            }
            for (Location file : siblings) {
                Storage.Entry entry = listed.containsKey(file.name())
                        ? listed.get(file.name())
                        : storage.find(file)
                                .orElseThrow(
                                        () -> new DamagedSnapshotException("its state file " + file + " is missing"));
                long needed = requireNonNull(files.get(file));
                if (entry.size() < needed && !hasLength(file, needed)) {
                    throw new DamagedSnapshotException("its state file " + file + " is cut short");
                }
                directories.add(entry.location().parent());
            }
        }
        return directories;
    }

    /** HDFS lists a file that is still open, as merged ones are, as shorter than it is. */
    private boolean hasLength(Location file, long length) throws IOException {
        try (InputStream in = storage.open(file)) {
            in.skipNBytes(length - 1);
            return in.read() >= 0;
        } catch (EOFException e) {
            return false;
        }
    }

    /** File merging makes a directory for each subtask, so they are named by the job directory that holds them. */
    private static String jobDirectory(Location directory) {
        return BELOW_A_JOB.matcher(directory.toString()).replaceFirst("$1");
    }
}
