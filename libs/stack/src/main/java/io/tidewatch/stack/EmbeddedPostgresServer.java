package io.tidewatch.stack;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** PostgreSQL from its Maven artifact: durable, on loopback, and behind a password kept beside its data. */
public final class EmbeddedPostgresServer implements Postgres {
    private static final String SUPERUSER = "postgres";

    private final Path home;
    private final Path data;
    private final Path log;
    private final int port = Ports.free();
    private final String password;
    private @Nullable EmbeddedPostgres library;

    public EmbeddedPostgresServer(Path home, Path log) {
        this.home = home.toAbsolutePath();
        this.data = this.home.resolve("data");
        this.log = log;
        try {
            Files.createDirectories(log.toAbsolutePath().getParent());
            this.password = storedPassword(Files.createDirectories(this.home));
        } catch (IOException e) {
            throw new StartException("cannot prepare " + home + ": " + e.getMessage(), e);
        }
    }

    private static String storedPassword(Path home) throws IOException {
        Path file = home.resolve("password");
        if (Files.notExists(file)) {
            // Only its owner can read a temporary file.
            Path draft = Files.createTempFile(home, "password", "");
            Files.writeString(draft, UUID.randomUUID().toString(), StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return Files.readString(file);
    }

    @Override
    public String name() {
        return "PostgreSQL";
    }

    @Override
    public synchronized void start() {
        // PostgreSQL outlives a parent that was killed.
        close();
        ProcessBuilder.Redirect output = ProcessBuilder.Redirect.appendTo(log.toFile());
        try {
            library = EmbeddedPostgres.builder()
                    .setOverrideWorkingDirectory(home.resolve("programs").toFile())
                    .setDataDirectory(data)
                    .setCleanDataDirectory(false)
                    .setRegisterShutdownHook(false)
                    .setPort(port)
                    .setLocaleConfig("locale", "C")
                    .setServerConfig("listen_addresses", Ports.LOOPBACK)
                    .setServerConfig("unix_socket_directories", "")
                    .setServerConfig("max_connections", "100")
                    // The library turns both off, as suits tests.
                    .setServerConfig("fsync", "on")
                    .setServerConfig("synchronous_commit", "on")
                    // Most of a fleet's log would be whole pages of JSON. This build has no lz4.
                    .setServerConfig("wal_compression", "on")
                    .setConnectConfig("password", password)
                    .setOutputRedirector(output)
                    .setErrorRedirector(output)
                    .setPGStartupWait(Duration.ofMinutes(2))
                    .start();
            requirePassword();
        } catch (IOException | SQLException | IllegalStateException e) {
            throw new StartException("PostgreSQL did not start: " + e.getMessage() + " (see " + log + ")", e);
        }
    }

    /** The library trusts every local user, and a superuser can run programs as the server's owner. */
    private void requirePassword() throws SQLException, IOException {
        try (Connection connection = connect(SUPERUSER);
                Statement statement = connection.createStatement()) {
            statement.execute("ALTER USER " + SUPERUSER + " PASSWORD " + statement.enquoteLiteral(password));
            Path rules = home.resolve("pg_hba.conf");
            Files.writeString(rules, "host all all " + Ports.LOOPBACK + "/32 scram-sha-256\n");
            Files.move(rules, data.resolve("pg_hba.conf"), StandardCopyOption.ATOMIC_MOVE);
            statement.execute("SELECT pg_reload_conf()");
        }
    }

    @Override
    public void awaitReady() {
        // start() has waited.
    }

    @Override
    public boolean isAlive() {
        return postmaster().isPresent();
    }

    @Override
    public synchronized void close() {
        try {
            if (library != null) {
                library.close();
                library = null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        postmaster().ifPresent(this::end);
    }

    /** SIGTERM waits for clients to leave; those of an orphan are gone already. */
    private void end(ProcessHandle postmaster) {
        postmaster.destroy();
        postmaster.children().forEach(ProcessHandle::destroy);
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (isAlive() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    /** The process id in the file may since have gone to another program, so its arguments are checked too. */
    public Optional<ProcessHandle> postmaster() {
        try {
            List<String> lines = Files.readAllLines(data.resolve("postmaster.pid"));
            return lines.size() < 2
                    ? Optional.empty()
                    : ProcessHandle.of(Long.parseLong(lines.get(0)))
                            .filter(process ->
                                    process.info().commandLine().orElse("").contains("-D " + lines.get(1)))
                            .filter(process -> isOurs(Path.of(lines.get(1))));
        } catch (IOException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    /** False for a copy of a running server's directory. */
    private boolean isOurs(Path directory) {
        try {
            return Files.isSameFile(directory, data);
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public String jdbcUrl(String database) {
        return "jdbc:postgresql://" + Ports.LOOPBACK + ":" + port + "/" + database;
    }

    @Override
    public String username() {
        return SUPERUSER;
    }

    @Override
    public String password() {
        return password;
    }
}
