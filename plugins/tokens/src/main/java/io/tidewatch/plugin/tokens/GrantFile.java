package io.tidewatch.plugin.tokens;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/** Reads a grant's next tokens from HDFS with the last ones, so that a job needs no other secret. */
public final class GrantFile {
    public static final Duration SOON = Duration.ofSeconds(30);

    private static final Duration NORMAL_INTERVAL = Duration.ofMinutes(5);
    private static final int MAX_BYTES = 1 << 20;

    private final Path path;
    private final Configuration configuration;
    private final Container container;
    private byte[] tokens = new byte[0];
    private Duration pause = NORMAL_INTERVAL;

    public GrantFile(String uri, Configuration configuration, Container container) {
        this.path = new Path(uri);
        this.configuration = new Configuration(configuration);
        this.configuration.setInt("dfs.client.failover.max.attempts", 4);
        this.container = container;
    }

    /** The newest tokens that are known to work. Empty before the first successful read. */
    public byte[] tokens() {
        return tokens.clone();
    }

    public Duration pause(boolean failing) {
        return failing && SOON.compareTo(pause) < 0 ? SOON : pause;
    }

    /** Returns whether there are new tokens. */
    public boolean refresh() throws IOException, InterruptedException {
        byte[] read = readWithAny();
        if (Arrays.equals(read, tokens)) {
            return false;
        }
        Credentials next = Container.parse(read);
        // They would take the place of tokens that work, so they have to work too.
        read(next);
        pause = pauseFor(next);
        tokens = read;
        return true;
    }

    /**
     * A JobManager that starts late has only the expired token from the submission, so it also tries the copies on its
     * node.
     */
    private byte[] readWithAny() throws IOException, InterruptedException {
        try {
            return read(UserGroupInformation.getCurrentUser().getCredentials());
        } catch (IOException refusal) {
            for (java.nio.file.Path copy : container.copiesOf(path.getName())) {
                try {
                    return read(Container.parse(Files.readAllBytes(copy)));
                } catch (IOException alsoRefused) {
                    refusal.addSuppressed(alsoRefused);
                }
            }
            throw refusal;
        }
    }

    /** Reads as a new Hadoop user, which forces a new connection: a token is checked only when a connection opens. */
    private byte[] read(Credentials credentials) throws IOException, InterruptedException {
        UserGroupInformation reader = UserGroupInformation.createRemoteUser(
                UserGroupInformation.getCurrentUser().getShortUserName());
        reader.addCredentials(credentials);
        return reader.doAs((PrivilegedExceptionAction<byte[]>) () -> {
            try (FileSystem files = FileSystem.newInstance(path.toUri(), configuration);
                    InputStream in = files.open(path)) {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                IOUtils.copyBytes(
                        in, bytes, Math.min(MAX_BYTES, files.getFileStatus(path).getLen()), false);
                return bytes.toByteArray();
            }
        });
    }

    /** A twentieth of the shortest token lifetime, between 1 s and 5 min. */
    private static Duration pauseFor(Credentials credentials) throws IOException {
        long millis = NORMAL_INTERVAL.toMillis();
        for (Token<?> token : credentials.getAllTokens()) {
            millis = Math.min(
                    millis,
                    Lifetime.of(token)
                            .map(life -> (life.endsAt - life.issuedAt) / 20)
                            .orElse(millis));
        }
        return Duration.ofMillis(Math.max(1_000, millis));
    }
}
