package io.tidewatch.archive.storage;

import io.tidewatch.hadoop.HadoopProfile;
import io.tidewatch.settings.Location;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.protobuf.RpcHeaderProtos.RpcResponseHeaderProto.RpcErrorCodeProto;
import org.apache.hadoop.security.AccessControlException;

/** HDFS or another of Hadoop's file systems, as one profile sees it. A location without an authority is on the profile's default file system. */
record HadoopStorage(HadoopProfile profile) implements Storage {
    @Override
    public Entry stat(Location location) throws IOException {
        Location full = profile.qualified(location);
        return on(full, files -> entry(full, files.getFileStatus(path(full))));
    }

    @Override
    public List<Entry> list(Location directory) throws IOException {
        Location full = profile.qualified(directory);
        return on(full, files -> {
            List<Entry> entries = new ArrayList<>();
            for (RemoteIterator<FileStatus> children = files.listStatusIterator(path(full)); children.hasNext(); ) {
                FileStatus child = children.next();
                entries.add(entry(full.resolve(child.getPath().getName()), child));
            }
            return entries;
        });
    }

    @Override
    public InputStream open(Location file) throws IOException {
        return on(profile.qualified(file), files -> files.open(path(file)));
    }

    private <T> T on(Location location, HadoopProfile.FileWork<T> work) throws IOException {
        try {
            return profile.onFileSystemOf(location, work);
        } catch (FileNotFoundException e) {
            throw new NoSuchFileException(location.toString());
        } catch (AccessControlException e) {
            // A refused login has the same class, but fails the connection and not the call, so its code differs.
            throw e.getCause() instanceof RemoteException remote
                            && remote.getErrorCode() == RpcErrorCodeProto.ERROR_APPLICATION
                    ? new AccessDeniedException(location.toString())
                    : e;
        }
    }

    private static Path path(Location location) {
        return new Path(null, null, location.path());
    }

    private static Entry entry(Location location, FileStatus status) {
        return new Entry(
                location, status.isDirectory(), status.getLen(), Instant.ofEpochMilli(status.getModificationTime()));
    }
}
