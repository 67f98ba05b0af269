package io.tidewatch.hadoop;

import io.tidewatch.settings.GrantSettings;
import io.tidewatch.settings.Location;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** A grant's file on HDFS, in Hadoop's own format. It is read and written as the grant's user. */
public record TokenFile(HadoopProfile profile, GrantSettings grant) {
    private static final int MAX_BYTES = 1 << 20;
    private static final FsPermission OWNER_ONLY = new FsPermission((short) 0600);

    /** Jobs ship the file to their containers, and YARN refuses a shipped file whose time has changed. */
    private static final long FIXED_TIME = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

    /** {@code flaw} says why a file that is there counts as empty. */
    public record Contents(
            List<Credential> credentials, @Nullable String flaw) {}

    /** One for each of the grant's file systems, and one for its metastore. */
    public List<TokenIssuer> issuers() throws IOException {
        Set<String> authorities = new LinkedHashSet<>(List.of(authority()));
        for (Location filesystem : grant.filesystems().orElse(List.of())) {
            authorities.add(profile.authorityOf(filesystem));
        }
        return Stream.<TokenIssuer>concat(
                        authorities.stream().map(authority -> new HdfsTokenIssuer(profile, grant.user(), authority)),
                        grant.hive().map(hive -> new MetastoreTokenIssuer(profile, grant.user(), hive)).stream())
                .toList();
    }

    /** A missing or damaged file counts as empty. Throws only if the file cannot be read. */
    public Contents read() throws IOException {
        return profile.onHdfsAs(grant.user(), authority(), files -> {
            FileStatus status;
            try {
                status = files.getFileStatus(path());
            } catch (FileNotFoundException e) {
                return new Contents(List.of(), null);
            }
            if (status.isDirectory()) {
                throw new IOException(grant.file() + " is a directory. Name a file in it");
            }
            if (!status.getPermission().equals(OWNER_ONLY)) {
                return new Contents(List.of(), "has the permissions " + status.getPermission());
            }
            try (InputStream in = files.open(path())) {
                Contents contents = parse(in.readNBytes(MAX_BYTES));
                if (status.getModificationTime() != FIXED_TIME) {
                    files.setTimes(path(), FIXED_TIME, -1);
                }
                return contents;
            }
        });
    }

    private static Contents parse(byte[] bytes) {
        try {
            Credentials credentials = new Credentials();
            credentials.readTokenStorageStream(new DataInputStream(new ByteArrayInputStream(bytes)));
            return new Contents(Credential.allOf(credentials), null);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // OutOfMemoryError: Hadoop trusts any length that the file gives. The message is dropped, since it could
            // quote the file.
            return new Contents(List.of(), "is damaged");
        }
    }

    /** Throws if the user could not make the file. */
    public void checkWritable() throws IOException {
        profile.onHdfsAs(grant.user(), authority(), files -> {
            org.apache.hadoop.fs.Path directory = path().getParent();
            while (!files.exists(directory)) {
                directory = directory.getParent();
            }
            files.access(directory, FsAction.WRITE_EXECUTE);
            return directory;
        });
    }

    /** A reader sees the old file or the new one, whole. */
    public void write(Collection<Credential> credentials) throws IOException {
        org.apache.hadoop.fs.Path temporary = path().suffix("." + UUID.randomUUID() + ".tmp");
        profile.onHdfsAs(grant.user(), authority(), files -> {
            DistributedFileSystem hdfs = (DistributedFileSystem) files;
            try {
                try (DataOutputStream out = hdfs.createFile(temporary)
                        .permission(OWNER_ONLY)
                        .replicate()
                        .recursive()
                        .build()) {
                    Credential.bundle(credentials).writeTokenStorageToStream(out);
                }
                hdfs.setTimes(temporary, FIXED_TIME, -1);
                hdfs.rename(temporary, path(), Options.Rename.OVERWRITE);
                return true;
            } catch (IOException e) {
                if (hdfs.exists(temporary)) {
                    hdfs.delete(temporary, false);
                }
                throw e;
            }
        });
    }

    private String authority() throws IOException {
        return profile.authorityOf(grant.file());
    }

    private org.apache.hadoop.fs.Path path() {
        return new org.apache.hadoop.fs.Path(null, null, grant.file().path());
    }
}
