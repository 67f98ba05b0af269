package io.tidewatch.cli.up;

import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Json;
import io.tidewatch.events.SettingsStatus;
import io.tidewatch.settings.SettingsFile;
import io.tidewatch.settings.SettingsReloader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The data directory of {@code up}. A file lock keeps other processes out until this one exits, even by a crash. */
public final class DataDirectory implements AutoCloseable {
    private static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private final Path root;
    private final FileChannel lock;

    private DataDirectory(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    public static Path defaultPath() {
        return Path.of(System.getProperty("user.home"), ".tidewatch");
    }

    /** The settings file that the last {@code up} passed to the services. */
    public static Path settingsIn(Path root) {
        return root.resolve("effective-settings.yaml");
    }

    static DataDirectory lock(Path given) {
        Path root = given.toAbsolutePath().normalize();
        try {
            Files.createDirectories(root, OWNER_ONLY);
            FileChannel lock =
                    FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new CommandException("the data directory " + root
                        + " is in use by another tidewatch. Stop it, or choose another with --data.");
            }
            return new DataDirectory(root, lock);
        } catch (FileAlreadyExistsException e) {
            throw new CommandException("cannot use " + root + " as the data directory: it is a file", e);
        } catch (AccessDeniedException e) {
            throw new CommandException("cannot use " + root + " as the data directory: permission denied", e);
        } catch (IOException e) {
            throw new CommandException("cannot use " + root + " as the data directory: " + e.getMessage(), e);
        }
    }

    Path resolve(String name) {
        return root.resolve(name);
    }

    Path log(String server) {
        return root.resolve("logs").resolve(server + ".log");
    }

    /** A cache, which may be deleted at any time. */
    Path classes(String server) {
        return root.resolve("classes").resolve(server);
    }

    Path settings() {
        return settingsIn(root);
    }

    void writeSettings(Map<String, String> keys) {
        replace(settings(), SettingsFile.write(keys));
    }

    /** What is wrong with the user's settings file, for the services to report. Null if nothing is. */
    void writeProblem(SettingsStatus.@Nullable Problem problem) {
        replace(SettingsReloader.problemFileOf(settings()), problem == null ? null : Json.write(problem));
    }

    /** The text may contain secrets, and only the owner can read a temporary file. Null deletes the file. */
    private void replace(Path file, @Nullable String text) {
        try {
            if (text == null) {
                Files.deleteIfExists(file);
            } else {
                Files.move(
                        Files.writeString(Files.createTempFile(root, "settings", ""), text),
                        file,
                        StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw new CommandException("cannot write to " + root + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
